//! What arranging did, or why it could not.

use serde::Serialize;

/// What a [`Change`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ChangeKind {
    /// A stop is on no day any more.
    Dropped,
    /// Two days have each other's plans.
    Traded,
    /// An idea is on a day.
    Placed,
    /// A stop is on another day.
    Moved,
    /// A stop has another place in its day.
    Reordered,
    /// A stop or a route has another stated time.
    Retimed,
    /// A route is new, and its time is from the map or from the way back.
    Added,
    /// A route is new, and its time is a guess.
    Estimated,
    /// A route has another journey by the timetable.
    Ride,
    /// A route is not travelled any more.
    Removed,
    /// The trip costs something else.
    Total,
    /// An idea is still on no day.
    Left,
}

impl ChangeKind {
    /// The word for it in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Dropped => "dropped",
            Self::Traded => "traded",
            Self::Total => "total",
            Self::Placed => "placed",
            Self::Left => "left",
            Self::Moved => "moved",
            Self::Reordered => "reordered",
            Self::Retimed => "retimed",
            Self::Added => "added",
            Self::Estimated => "estimated",
            Self::Ride => "ride",
            Self::Removed => "removed",
        }
    }
}

/// One difference between a trip and its arrangement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// What it does.
    pub kind: ChangeKind,
    /// The id of the stop or the route. For a flex block, that of its first stop.
    pub id: String,
    /// The change and its reason, in words.
    pub message: String,
    /// Whether it changes the plan, and does not only follow from another change.
    pub is_a_move: bool,
}

impl Change {
    pub(super) fn made(kind: ChangeKind, id: impl ToString, message: String) -> Self {
        Self { kind, id: id.to_string(), message, is_a_move: true }
    }

    pub(super) fn following(kind: ChangeKind, id: impl ToString, message: String) -> Self {
        Self { is_a_move: false, ..Self::made(kind, id, message) }
    }
}

/// What a plan is like to travel, for choosing between several.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Gauge {
    /// How many minutes more it travels than the draft.
    pub travel: i32,
    /// The minutes of visits and travel on the fullest of the days that it changes, and on the emptiest.
    pub fullest: i32,
    pub emptiest: i32,
}

/// Things that cannot all hold, though they can without any one of them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Conflict {
    /// The ids of the stops and routes.
    pub refs: Vec<String>,
    /// What binds each of them, and what would free them.
    pub message: String,
    /// Whether one of them could be dropped, if that were allowed.
    pub can_drop: bool,
}
