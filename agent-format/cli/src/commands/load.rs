//! Reading one trip for a command that needs its model, and saying how that went.

use anyhow::Result;
use oitin_engine::{Decoded, Parsed};

use crate::args::Source;
use crate::console::{Stream, counted, notice};
use crate::files::Input;
use crate::report;

/// Enough to see what kind of slips they were. `validate` lists them all.
const REPAIRS_SHOWN: usize = 5;
const NOTICES_SHOWN: usize = 50;

/// What `read` makes of a file's text. `None` once its errors have been reported.
pub fn read_with<T>(
    input: &Input,
    read: impl FnOnce(&str) -> Result<T, oitin_engine::Error>,
) -> Result<Option<(Decoded, T)>> {
    let refuse =
        |text: &str, error| Stream::Err.write(report::refusal(&input.name(), text, &error)).map(|()| None);
    let decoded = match input.read()? {
        Ok(decoded) => decoded,
        Err(error) => return refuse("", error),
    };
    match read(decoded.text()) {
        Ok(value) => Ok(Some((decoded, value))),
        Err(error) => refuse(decoded.text(), error),
    }
}

/// `None` once the input's errors have been reported.
pub fn load(input: &Input, source: &Source) -> Result<Option<(Decoded, Parsed)>> {
    let name = input.name();
    let Some((decoded, parsed)) = read_with(input, |text| oitin_engine::parse(text, &source.options(input)))?
    else {
        return Ok(None);
    };
    if !parsed.repairs.is_empty() {
        let slips = counted(parsed.repairs.len(), "slip");
        notice(&name, format!("read with {slips} fixed in memory; `oitin validate --fix` fixes the file"));
        parsed
            .repairs
            .iter()
            .take(REPAIRS_SHOWN)
            .for_each(|repair| notice(&name, format!("line {}: {}", repair.line, repair.message)));
    }
    tell(&name, &parsed.notices);
    Ok(Some((decoded, parsed)))
}

pub fn tell(name: &str, notices: &[oitin_engine::Notice]) {
    notices.iter().take(NOTICES_SHOWN).for_each(|text| notice(name, text));
    if notices.len() > NOTICES_SHOWN {
        notice(name, format!("and {} more like these", notices.len() - NOTICES_SHOWN));
    }
}
