//! Reading one trip for a command that needs its model, and saying how that went.

use anyhow::Result;
use oitin::{Decoded, Parsed};

use crate::args::Source;
use crate::console::{Stream, counted, notice};
use crate::files::Input;
use crate::report;

/// Enough to see what kind of slips they were. `validate` lists them all.
const REPAIRS_SHOWN: usize = 5;
const NOTICES_SHOWN: usize = 50;

/// `None` once the input's errors have been reported.
pub fn load(input: &Input, source: &Source) -> Result<Option<(Decoded, Parsed)>> {
    let name = input.name();
    let refuse = |text: &str, error: &oitin::Error| {
        Stream::Err.write(report::refusal(&name, text, error)).map(|()| None)
    };
    let decoded = match input.read()? {
        Ok(decoded) => decoded,
        Err(error) => return refuse("", &error),
    };
    let parsed = match oitin::parse_with(decoded.text(), &source.options(input)) {
        Ok(parsed) => parsed,
        Err(error) => return refuse(decoded.text(), &error),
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

pub fn tell(name: &str, notices: &[String]) {
    notices.iter().take(NOTICES_SHOWN).for_each(|text| notice(name, text));
    if notices.len() > NOTICES_SHOWN {
        notice(name, format!("and {} more like these", notices.len() - NOTICES_SHOWN));
    }
}
