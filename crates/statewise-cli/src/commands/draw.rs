use crate::arguments::{Draw, Picture};
use crate::file::{Flags, ModelFile};
use crate::{Exit, draw, terminal};
use clap::ValueEnum;
use statewise_model::Chart;
use std::path::Path;

pub fn draw(arguments: &Draw) -> Result<Exit, String> {
    let file = ModelFile::load(&arguments.model, Flags::default())?;
    let chart = &file.model.chart;
    if chart.is_empty() {
        return Err(format!("{} has no `states` and no `chart` to draw", file.name));
    }
    let output = arguments.output.as_deref();
    write(chart, format_for(&file, arguments.format, output)?, output)?;
    for refusal in &chart.unsupported {
        let place = file
            .model
            .source
            .locate(refusal)
            .map_or(String::new(), |(file, line)| format!("{file}:{line}: "));
        terminal::warn(&format!("{place}{}; the picture may leave it out", refusal.message()));
    }
    Ok(Exit::Passed)
}

pub fn write(chart: &Chart, format: Picture, output: Option<&Path>) -> Result<(), String> {
    let picture = match format {
        Picture::Svg => draw::svg(chart).map_err(|reason| format!("{reason}; use --format dot"))?,
        Picture::Mermaid => draw::mermaid(chart),
        Picture::Dot => draw::dot(chart),
    };
    match output {
        Some(path) => crate::output::replace(path, &picture)?,
        None => terminal::print(picture.trim_end()),
    }
    Ok(())
}

/// The format of a picture that goes to `output`, if it may go there.
pub fn format_for(
    file: &ModelFile,
    given: Option<Picture>,
    output: Option<&Path>,
) -> Result<Picture, String> {
    output.map_or(Ok(()), |path| super::refuse_to_overwrite(file, path))?;
    given.map_or_else(|| format_of(output), Ok)
}

fn format_of(output: Option<&Path>) -> Result<Picture, String> {
    let Some(extension) = output.and_then(Path::extension) else { return Ok(Picture::Svg) };
    let extension = extension.to_string_lossy();
    Picture::from_str(&extension, true).map_err(|_| {
        format!("there is no format for `.{extension}`; use .svg, .mmd or .dot, or give --format")
    })
}
