use super::{Address, Surroundings};

/// The latitude of an address's town, in whole degrees.
fn latitude(zone: &str, address: &str) -> Option<i32> {
    let zone = zone.parse().ok();
    let around = Surroundings { zone: zone.as_ref(), ..Surroundings::default() };
    Address::read(address).locality(&around).map(|it| it.town.position.lat.round() as i32)
}

#[test]
fn an_address_is_read_as_people_write_it() {
    for (zone, address, expected) in [
        ("Europe/Rome", "Piazza del Duomo, 20122 Milano MI", 45),
        ("Europe/Rome", "Via Roma 10 80132 Napoli", 41),
        ("Europe/Rome", "Piazza San Marco 1, Venezia, Italia", 45),
        ("Europe/Paris", "Rue de Rome 48, 75008 Paris Cedex", 49),
        ("Europe/Paris", "Grand Place 1, Bruxelles", 51),
        ("Europe/Berlin", "Marienplatz 8, 80331 Muenchen", 48),
        ("Europe/Amsterdam", "Museumstraat 1, 1071 XX Amsterdam", 52),
        ("Europe/London", "Great Russell St, London WC1B 3DG", 52),
        ("Europe/Prague", "Karlova 4, 110 00 Praha 1", 50),
        ("Europe/Athens", "Ερμού 10, Θεσσαλονίκη", 41),
        ("Europe/Moscow", "Невский проспект 28, г. Санкт-Петербург", 60),
        ("Asia/Tokyo", "〒603-8361 京都府京都市北区金閣寺町1", 35),
        ("Asia/Tokyo", "東京都台東区浅草2-3-1", 36),
        ("Asia/Tokyo", "1 Kinkakujicho, Kita-ku, Kyoto, 603-8361, Japan", 35),
        ("Asia/Seoul", "부산광역시 해운대구 우동 1411", 35),
        ("America/New_York", "1 Main St, Portland, ME 04101", 44),
        ("America/New_York", "1 Main St, Portland OR 97204", 46),
        ("America/Chicago", "1 Main St, Paris, Texas", 34),
        ("America/New_York", "1600 Pennsylvania Avenue NW, Washington, DC 20500", 39),
        ("America/Los_Angeles", "1800 Ocean Front Walk, Venice", 34),
        ("", "9 W 57th St, New York", 41),
    ] {
        assert_eq!(latitude(zone, address), Some(expected), "{address}");
    }
}

#[test]
fn a_doubtful_town_is_unknown() {
    for (zone, address) in [
        ("Europe/Paris", "33 Boulevard de Strasbourg"),
        ("Europe/Paris", "Gare de Lyon"),
        ("Europe/Rome", "Via Napoli 3"),
        ("America/Mexico_City", "Calle Orizaba 101, Roma"),
        ("America/Mexico_City", "Florencia 57"),
        ("America/Los_Angeles", "12345 Ventura"),
        ("America/Denver", "Old Faithful, Wyoming"),
        ("America/New_York", "High Peaks, New York"),
        ("America/Chicago", "Springfield"),
        ("Asia/Tokyo", "Gion"),
        ("Europe/Lisbon", "Centro"),
        ("Europe/Lisbon", ", , 12 ,"),
    ] {
        assert_eq!(latitude(zone, address), None, "{address}");
    }
}
