//! Sunrise, sunset and twilight, over a flat horizon at sea level.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use sunrise::{Coordinates, DawnType, SolarDay, SolarEvent};

use super::{Position, days_after, naive_date};
use crate::model::Zone;

/// The sun on one local date. Near the poles there are days without some of its events.
pub(crate) struct Sun {
    day: SolarDay,
    zone: Zone,
}

#[derive(Clone, Copy)]
pub(crate) struct SunTime {
    pub(crate) instant: Timestamp,
    pub(crate) local: DateTime,
}

impl Sun {
    pub(crate) fn new(position: Position, zone: &Zone, date: Date) -> Option<Self> {
        // Samoa lies east of the 180th meridian, and keeps the date of the west.
        let offset = zone.rules().to_offset(noon(date));
        let hours_ahead_of_the_sun = f64::from(offset.seconds()) / 3600.0 - position.lng / 15.0;
        let solar_date = days_after(date, -(hours_ahead_of_the_sun / 24.0).round() as i64);
        let day = SolarDay::new(Coordinates::new(position.lat, position.lng)?, naive_date(solar_date));
        Some(Self { day, zone: zone.clone() })
    }

    pub(crate) fn rise(&self) -> Option<SunTime> {
        self.time_of(SolarEvent::Sunrise)
    }

    pub(crate) fn set(&self) -> Option<SunTime> {
        self.time_of(SolarEvent::Sunset)
    }

    /// When there is light enough to walk by.
    pub(crate) fn dawn(&self) -> Option<SunTime> {
        self.time_of(SolarEvent::Dawn(DawnType::Civil))
    }

    pub(crate) fn dusk(&self) -> Option<SunTime> {
        self.time_of(SolarEvent::Dusk(DawnType::Civil))
    }

    /// When the last glow has left the horizon.
    pub(crate) fn nightfall(&self) -> Option<SunTime> {
        self.time_of(SolarEvent::Dusk(DawnType::Nautical))
    }

    /// To the nearest minute, as the formula is no better.
    fn time_of(&self, event: SolarEvent) -> Option<SunTime> {
        let minute = (self.day.event_time(event)?.timestamp() + 30).div_euclid(60);
        let instant = Timestamp::from_second(minute * 60).ok()?;
        Some(SunTime { instant, local: self.zone.rules().to_offset(instant).to_datetime(instant) })
    }
}

/// An instant on this date, for asking what offset a zone has then.
pub(crate) fn noon(date: Date) -> Timestamp {
    jiff::tz::Offset::UTC.to_timestamp(date.at(12, 0, 0, 0)).unwrap_or_default()
}

/// On the evening of a date, and negative while the moon waxes. Its real orbit puts that out by up to 14 hours.
pub(crate) fn days_since_full_moon(date: Date) -> f64 {
    const MONTH: f64 = 29.530_589;
    /// The mean new moon of 6 January 2000, in days since 1970.
    const NEW_MOON: f64 = 10_962.598;
    (noon(date).as_second() as f64 / 86_400.0 + 0.5 - NEW_MOON).rem_euclid(MONTH) - MONTH / 2.0
}
