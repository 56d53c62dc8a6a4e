//! `tokens`.

use std::fmt::Write;
use std::sync::OnceLock;

use anyhow::Result;
use oitin_engine::tokens::{Counts, Tokenizer, TokenizerError};
use serde_json::{Map, Value, json};

use super::load::load;
use crate::args::{OutputFormat, Tokens};
use crate::console::{self, Status, counted};
use crate::{batch, discover};

/// Each form's key in JSON, and its row in the table.
const FORMS: [(&str, &str); 6] = [
    ("file", "as written"),
    ("kdl", "standard KDL"),
    ("dense", "dense KDL"),
    ("json", "indented JSON"),
    ("json_minified", "minified JSON"),
    ("values", "values alone"),
];

type Row = [usize; FORMS.len()];

/// A static is never dropped, and dropping the vocabulary would take longer than counting a trip.
static TOKENIZER: OnceLock<Result<Tokenizer, TokenizerError>> = OnceLock::new();

pub fn run(args: &Tokens) -> Result<Status> {
    let encoding = args.encoding;
    let tokenizer = move || TOKENIZER.get_or_init(|| Tokenizer::new(encoding)).as_ref().map_err(Clone::clone);
    std::thread::spawn(tokenizer);
    let found = discover::find(&args.paths, discover::is_itinerary)?;
    let results = batch::map(&found.files, |(input, _)| {
        let loaded = load(input, &args.source)?;
        anyhow::Ok(
            loaded.map(|(decoded, parsed)| tokenizer()?.count_forms(decoded.text(), &parsed.itinerary)),
        )
    });

    let mut status = found.status;
    let mut rows = Vec::new();
    for ((input, _), result) in found.files.iter().zip(results) {
        status = status.max(match result {
            Ok(Some(Ok(Counts { file, kdl, dense, json, json_minified, values, .. }))) => {
                rows.push((input.name(), [file, kdl, dense, json, json_minified, values]));
                Status::Fine
            }
            Ok(Some(Err(error))) => {
                console::failure(&anyhow::Error::new(error).context(input.name()));
                Status::BadInput
            }
            Ok(None) => Status::BadInput,
            Err(error) => {
                console::failure(&error);
                Status::Failed
            }
        });
    }
    let total: Row = std::array::from_fn(|form| rows.iter().map(|(_, row)| row[form]).sum());
    match args.format {
        OutputFormat::Json => {
            let keyed = |row: &Row| {
                FORMS
                    .iter()
                    .zip(row)
                    .map(|((key, _), count)| (key.to_string(), json!(count)))
                    .collect::<Map<_, _>>()
            };
            let files: Vec<Value> =
                rows.iter().map(|(path, row)| json!({"path": path, "tokens": keyed(row)})).collect();
            console::print(format!(
                "{:#}\n",
                json!({"version": 1, "encoding": encoding.name(), "files": files, "total": keyed(&total)})
            ))?
        }
        OutputFormat::Human if found.files.is_empty() => console::print("No itineraries found.\n")?,
        OutputFormat::Human if rows.is_empty() => status,
        OutputFormat::Human => {
            if rows.len() > 1 {
                rows.push((format!("Total of {}", counted(rows.len(), "file")), total));
            }
            let tables = rows.iter().map(|(title, row)| table(title, row)).collect::<Result<String>>()?;
            console::print(format!(
                "{tables}Counted with {}. Other vendors' tokenizers differ.\n",
                encoding.name()
            ))?
        }
    };
    Ok(status)
}

fn table(title: &str, row: &Row) -> Result<String> {
    let [_, _, _, indented, minified, _] = *row;
    let mut out = format!(
        "{title}\n  {:<14} {:>8}  {:>16}  {:>16}\n",
        "form", "tokens", "vs indented JSON", "vs minified JSON"
    );
    for ((_, form), &count) in FORMS.iter().zip(row) {
        writeln!(
            out,
            "  {form:<14} {count:>8}  {:>16}  {:>16}",
            saving(count, indented),
            saving(count, minified)
        )?;
    }
    Ok(out + "\n")
}

fn saving(count: usize, baseline: usize) -> String {
    let percent = 100.0 * count.abs_diff(baseline) as f64 / baseline.max(1) as f64;
    match count.cmp(&baseline) {
        std::cmp::Ordering::Less => format!("{percent:.0}% fewer"),
        std::cmp::Ordering::Equal => "-".to_owned(),
        std::cmp::Ordering::Greater => format!("{percent:.0}% more"),
    }
}
