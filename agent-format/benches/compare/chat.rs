//! The tokens of a conversation with the MCP server, through the protocol's Python client.

use anyhow::Result;
use oitin::tokens::{Encoding, Tokenizer};

use crate::maps::run;
use crate::{OITIN, arranging};

const CLIENT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/agent-format/benches/compare/chat.py");

pub fn measure() -> Result<()> {
    run("test -d mcp || { python3 -m venv mcp && mcp/bin/pip install --quiet 'mcp>=2.4,<3'; }")?;
    let trip = arranging::write_long_trip(10)?;
    run(&format!("sed -i '1i // oitin: allow quality' {trip}"))?;
    let [by_handle, by_text]: [Vec<[String; 3]>; 2] =
        serde_json::from_str(&run(&format!("mcp/bin/python {CLIENT} {OITIN} {trip}"))?)?;
    let tokenizer = Tokenizer::new(Encoding::O200kBase)?;
    let tokens = |[_, sent, read]: &[String; 3]| anyhow::Ok(tokenizer.count(sent)? + tokenizer.count(read)?);
    println!("\n| Step | By handle | By text |\n|---|---|---|");
    let mut totals = (0, 0);
    for (with, without) in by_handle.iter().zip(&by_text) {
        println!("| {} | {} | {} |", with[0], tokens(with)?, tokens(without)?);
        totals = (totals.0 + tokens(with)?, totals.1 + tokens(without)?);
    }
    println!("| All of it | {} | {} |", totals.0, totals.1);
    Ok(())
}
