//! The words that names are made of besides their proper part, in lower case and without accents.
//!
//! English and the larger languages of Europe are covered. Any other word is compared as it is spelled.

use super::kinds::Kind::{self, *};

/// Words that say what a place is. Those in one row translate each other.
#[rustfmt::skip]
pub const KINDS: &[(Kind, &str)] = &[
    (Lodging, "hotel hotelli hotell albergo hostal motel resort garni"),
    (Lodging, "hostel jugendherberge ostello albergue"),
    (Lodging, "inn guesthouse gasthof gasthaus landgasthof berggasthaus pension pensao pousada auberge lodge"),
    (Lodging, "campsite campground camping campingplatz"),
    (Hut, "hut hutte refuge rifugio refugio"),
    (Restaurant, "restaurant ristorante restaurante restaurang restauracja ravintola wirtschaft"),
    (Restaurant, "bistro brasserie"), (Restaurant, "trattoria osteria"), (Restaurant, "pizzeria"),
    (Cafe, "cafe caffe kahvila kafe kaffee coffee cafeteria"),
    (Cafe, "bakery backerei boulangerie patisserie konditorei pastelaria leipomo"),
    (Bar, "bar baari"), (Bar, "pub tavern"), (Bar, "club nightclub"),
    (Winery, "winery kellerei weingut cellar cellars vineyard"), (Winery, "brewery brauerei brauhaus panimo"),
    (Shop, "shop store boutique myymala"), (Shop, "bookshop bookstore buchhandlung librairie livraria kirjakauppa"),
    (Shop, "mall kauppakeskus einkaufszentrum"), (Shop, "supermarket"),
    (Market, "market markt marche mercado mercato"),
    (Museum, "museum museums museo musei musee museu muzeum museet"), (Museum, "gallery galerie galleria galeria"),
    (Library, "library bibliothek bibliotheque biblioteca bibliotek kirjasto"),
    (Theatre, "theatre theater teatro teatteri teater"), (Theatre, "opera oper ooppera"), (Theatre, "cinema kino"),
    (Worship, "church kirche eglise chiesa iglesia igreja kerk kirkko kyrka kirke kirkja kosciol"),
    (Worship, "cathedral kathedrale cathedrale cattedrale catedral duomo dom tuomiokirkko katedraali domkyrka"),
    (Worship, "chapel kapelle chapelle cappella capilla capela kappeli"),
    (Worship, "basilica basilika basilique"), (Worship, "temple tempel"), (Worship, "shrine"),
    (Worship, "mosque moschee mezquita"), (Worship, "synagogue synagoge"),
    (Worship, "monastery abbey kloster abtei abbaye monasterio mosteiro"),
    (Castle, "castle schloss burg chateau castello castillo castelo kasteel linna slott zamek"),
    (Castle, "palace palast palais palazzo palacio paleis palatsi"), (Castle, "fortress fort festung forte"),
    (Castle, "ruin ruins ruine ruinas"),
    (Monument, "monument memorial denkmal monumento muistomerkki statue statua estatua patsas sculpture"),
    (Monument, "fountain brunnen fontaine fontana fuente"),
    (TownHall, "townhall rathaus mairie municipio ayuntamiento stadhuis kaupungintalo"),
    (Parliament, "parliament parlament parlement parlamento landtag"),
    (School, "university universitat universite universita universidad yliopisto"),
    (Tower, "tower turm torre toren torni"), (Tower, "lighthouse leuchtturm phare faro farol"),
    (Bridge, "bridge brucke pont ponte puente brug silta"),
    (Square, "square platz piazza plaza praca plein tori aukio torg"),
    (Park, "park parc parco parque puisto"), (Park, "garden gardens garten jardin giardino jardim puutarha"),
    (Park, "reserve naturschutzgebiet"), (Zoo, "zoo tierpark"), (Zoo, "aquarium"),
    (Cemetery, "cemetery friedhof cimetiere cementerio"),
    (Baths, "baths spa therme terme"), (Baths, "sauna"), (Baths, "pool"),
    (Stadium, "stadium stadion stade stadio estadio arena"),
    (Viewpoint, "viewpoint lookout overlook aussichtspunkt aussichtsturm mirador miradouro"),
    (Mountain, "mount mt mountain monte peak summit"),
    (Water, "lake see lac lago"), (Water, "waterfall falls wasserfall cascade cascata"),
    (Beach, "beach strand plage playa praia spiaggia"), (Island, "island insel ile isola isla ilha"),
    (Building, "house haus maison casa talo"), (Building, "building gebaude"), (Building, "hall halle halli"),
    (Building, "centre center zentrum centro keskus"),
    (Station, "station bahnhof gare stazione estacion estacao asema"),
    (Airport, "airport flughafen aeroport aeroporto aeropuerto lentoasema"),
    (Harbour, "harbour harbor port hafen satama pier terminal"),
    (Lift, "chairlift cablecar gondola sesselbahn seilbahn"),
    (Halt, "stop haltestelle"), (Parking, "parking carpark parkplatz"),
    (Street, "street strasse rue calle rua straat"), (Street, "trail path weg"),
    (Settlement, "village dorf"), (Settlement, "district neighbourhood neighborhood quarter"),
];

/// Words that tell two places of one kind apart, and name neither. Those in one row translate each other.
#[rustfmt::skip]
pub const QUALIFIERS: &[&str] = &[
    "old alt alte altes alter vanha gamla vieux vieille vecchio viejo velho oude", "new neu neue neues uusi nouveau nuovo nuevo",
    "upper obere oberes", "lower untere unteres", "great grand grosse grosser gran grande", "little small kleine petit",
    "red rote rotes", "white weisse weisses", "royal real reale koniglich",
    "national landes nazionale nacional nationale kansallis", "city stadt kaupungin municipal town",
    "st saint sankt san santa santo sao sainte", "parish pfarr", "design", "history historical historisches", "natural",
    "science", "maritime", "postal post", "modern moderne", "swedish", "german deutsches",
];

/// Words that describe a place, and that its own name often goes without. Those in one row translate each other.
#[rustfmt::skip]
pub const DESCRIPTIONS: &[&str] = &[
    "art arts kunst arte taide", "contemporary", "family familien", "berg", "central main haupt centrale centraal",
    "botanic botanical botanischer botanique botanico", "railway train rail rautatie", "bus", "tram", "metro subway",
    "ferry", "department", "shopping", "flagship", "concert", "nature", "wooden covered", "pedestrian", "historic",
    "alpine", "rooftop", "cocktail", "wine", "public", "observation", "orthodox", "lutheran", "catholic",
];

/// Rivers after which much is named, and which English spells in its own way.
pub const RIVERS: &[&str] = &["rhine rhein rhin", "danube donau duna", "tiber tevere", "tagus tejo"];

/// Two words that are one word of the tables above.
pub const PAIRS: &[(&str, &str, &str)] = &[
    ("town", "hall", "townhall"),
    ("city", "hall", "townhall"),
    ("fine", "arts", "art"),
    ("fine", "art", "art"),
    ("mountain", "hut", "hut"),
    ("mountain", "restaurant", "restaurant"),
    ("guest", "house", "guesthouse"),
    ("cable", "car", "cablecar"),
    ("car", "park", "carpark"),
    ("shopping", "centre", "mall"),
    ("shopping", "center", "mall"),
];

/// Words that a name may have or not.
pub const FILLERS: &str = "the of and at in on to for by de del della di da do dos das du des la le les el los las il l d \
    der die dem den von vom zum zur am im und et y e ja och";

/// What a traveller eats or drinks at a place.
pub const MEALS: &str = "breakfast brunch lunch dinner supper drinks drink coffee tea snack picnic dessert meal nightcap cocktails";

/// What else they do there. Both are written before its name or after it.
pub const DOINGS: &str = "tasting visit visiting tour guided explore exploring see walk walking stroll hike shopping browse \
    sunset sunrise photo photos check checkin checkout out stay overnight night arrive arrival depart departure return \
    back morning afternoon evening farewell welcome quick late early free time break rest relax meet meeting concert \
    show swim climb up around through along a";

/// The words that lead from what is done to where.
pub const PREPOSITIONS: &str = "at in into on to of from through along around up out with";

/// A stop named with one of these alone could be anywhere.
pub const NOWHERE: &str = "home office work apartment flat airbnb accommodation client conference venue local \
    nearby our my day leisure downtown tbd";
