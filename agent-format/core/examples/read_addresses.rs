//! Reads lines of a zone, a tab and an address, and prints each one's town as `latitude longitude reach`, or nothing.
//! `benches/addresses.py` compares that with where they really are.

use oitin_core::world::address::{Address, Surroundings};

fn main() -> std::io::Result<()> {
    for line in std::io::stdin().lines() {
        let line = line?;
        let (zone, address) = line.split_once('\t').unwrap_or(("", &line));
        let zone = zone.parse().ok();
        match Address::read(address)
            .locality(&Surroundings { zone: zone.as_ref(), ..Surroundings::default() })
        {
            Some(found) => println!("{} {} {}", found.disc.middle.lat, found.disc.middle.lng, found.disc.km),
            None => println!(),
        }
    }
    Ok(())
}
