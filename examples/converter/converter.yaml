# A program whose only state is its preferences. It has a planted fault: in one setting,
# a conversion changes the setting.
#
#   statewise test examples/converter/converter.yaml
#   CORRECTED=1 statewise test examples/converter/converter.yaml
system:
  command: ./converter.sh

vars: { unit: cm, label: on }

ops:
  unit: { preference: true, args: { to: [cm, m] }, run: "unit ${to}", do: unit = to }
  label: { preference: true, args: { to: [on, off] }, run: "label ${to}", do: label = to }
  convert:
    args: { mm: [0, 999, 1000, 25400] }
    run: convert ${mm}
    output: "Math.floor(mm / (unit == 'cm' ? 10 : 1000)) + (label == 'on' ? ' ' + unit : '')"
