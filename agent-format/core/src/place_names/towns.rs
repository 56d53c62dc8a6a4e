//! Large towns, which a request names in English and an address in the local language.

use super::words::spellings;
use crate::world::Airport;

/// The code of a town or of its airport, and then its names, each without its spaces.
#[rustfmt::skip]
const TOWNS: &[&str] = &[
    "AMS amsterdam", "ATH athens athina", "AKL auckland", "BKK bangkok", "BCN barcelona", "BJS beijing peking",
    "BEG belgrade beograd", "BER berlin", "BIO bilbao", "BLQ bologna", "BOD bordeaux", "BOS boston",
    "BRU brussels bruxelles brussel", "OTP bucharest bucuresti", "BUD budapest", "BUE buenosaires", "CAI cairo",
    "CPT capetown", "CHI chicago", "CGN cologne koln koeln", "CPH copenhagen kobenhavn", "DEL delhi newdelhi",
    "DXB dubai", "DUB dublin", "EDI edinburgh", "FAO faro", "FLR florence firenze", "FRA frankfurt",
    "FNC funchal madeira", "GVA geneva geneve genf", "GOA genoa genova", "GLA glasgow", "GOT gothenburg goteborg",
    "HAM hamburg", "HAN hanoi", "HEL helsinki helsingfors", "HKG hongkong", "HNL honolulu", "IST istanbul",
    "KRK krakow cracow", "KUL kualalumpur", "LAS lasvegas", "LIS lisbon lisboa", "LON london", "LAX losangeles",
    "LYS lyon lyons", "MAD madrid", "AGP malaga", "MAN manchester", "RAK marrakesh marrakech",
    "MRS marseille marseilles", "MEL melbourne", "MEX mexicocity", "MIA miami", "MIL milan milano", "YUL montreal",
    "MOW moscow moskva", "BOM mumbai bombay", "MUC munich munchen muenchen", "NAP naples napoli",
    "NYC newyork newyorkcity nyc", "NUE nuremberg nurnberg", "OSA osaka", "OSL oslo", "PAR paris",
    "OPO porto oporto", "PRG prague praha", "RKV reykjavik", "RIO riodejaneiro", "ROM rome roma",
    "SFO sanfrancisco", "SAO saopaulo", "SEA seattle", "SEL seoul", "SVQ seville sevilla", "PVG shanghai",
    "SIN singapore", "STO stockholm", "SYD sydney", "TPE taipei", "TLL tallinn", "TYO tokyo", "YTO toronto",
    "TRN turin torino", "YVR vancouver", "VCE venice venezia", "VIE vienna wien", "WAW warsaw warszawa",
    "WAS washington washingtondc", "ZRH zurich zuerich",
];
const MOST_WORDS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Town(&'static str);

impl Town {
    fn spelt(name: &str) -> Option<Self> {
        TOWNS.iter().find(|row| row.split(' ').skip(1).any(|known| known == name)).map(|row| Self(row))
    }

    /// The town that `London` or `London, UK` is.
    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::spelt(&spellings(name.split(',').next()?).concat())
    }

    /// The towns that a text mentions.
    pub(crate) fn within(text: &str) -> Vec<Self> {
        let words = spellings(text);
        (1..=MOST_WORDS)
            .flat_map(|count| words.windows(count))
            .filter_map(|name| Self::spelt(&name.concat()))
            .collect()
    }

    pub(crate) fn airport(self) -> Option<Airport> {
        Airport::with_code(self.0.split(' ').next()?)
    }
}

#[test]
fn each_town_has_a_position() {
    let unknown: Vec<_> = TOWNS.iter().filter(|row| Town(row).airport().is_none()).collect();
    assert!(unknown.is_empty(), "{unknown:?}");
}
