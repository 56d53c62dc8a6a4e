//! What arranging did, or why it could not.

use serde::Serialize;

/// What a [`Change`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ChangeKind {
    /// A stop is on no day any more.
    Dropped,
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
    /// A route is not travelled any more.
    Removed,
}

impl ChangeKind {
    /// The word for it in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Dropped => "dropped",
            Self::Moved => "moved",
            Self::Reordered => "reordered",
            Self::Retimed => "retimed",
            Self::Added => "added",
            Self::Estimated => "estimated",
            Self::Removed => "removed",
        }
    }

    /// Whether it changes the plan, and does not only follow from such a change.
    pub fn is_a_move(self) -> bool {
        self <= Self::Retimed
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
