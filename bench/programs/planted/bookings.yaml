system:
  server: python3 ${here}/bookings.py ${port}
  ready: GET /free
  reset: POST /reset

vars:
  hours: {}

functions: |
  function isFree(hours, hour) { return !Object.values(hours).includes(hour) }

ops:
  book:
    args: { hour: { min: 9, max: 16 } }
    request: POST /bookings
    json: { hour: "${hour}" }
    status: "isFree(hours, hour) ? 200 : 409"
    do: if (out.status == 200) hours[out.json.id] = hour
  move:
    args: { id: { from: Object.keys(hours) }, hour: { min: 9, max: 16 } }
    request: PUT /bookings/${id}
    json: { hour: "${hour}" }
    status: "isFree(hours, hour) ? 200 : 409"
    do: if (out.status == 200) hours[id] = hour
  cancel:
    args: { id: { from: Object.keys(hours) } }
    request: DELETE /bookings/${id}
    do: delete hours[id]
  show:
    args: { id: { from: Object.keys(hours) } }
    request: GET /bookings/${id}
    output: "({ hour: hours[id] })"
  free:
    request: GET /free
    output: "[9, 10, 11, 12, 13, 14, 15, 16].filter(hour => isFree(hours, hour))"
