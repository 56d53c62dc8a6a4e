//! The audiences, and what each may see.

use oitin_core::model::shape::Seen;
use oitin_core::model::{Status, Stop, Visibility};

/// Who a copy is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Audience {
    /// The traveller. Nothing is changed.
    #[default]
    Internal,
    /// Colleagues: shared items, with masked references and no prices or personal details.
    Team,
    /// Management: as for the team, without references, map links or the addresses of anything but hotels.
    Exec,
    /// Whoever handles the bookings: also admin and cancelled items, references, deadlines and prices.
    Admin,
}

impl Audience {
    /// Every audience.
    pub const ALL: &'static [Self] = &[Self::Internal, Self::Team, Self::Exec, Self::Admin];

    /// The name that `--audience` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Internal => "internal",
            Self::Team => "team",
            Self::Exec => "exec",
            Self::Admin => "admin",
        }
    }

    pub(crate) fn gets_map_links(self) -> bool {
        self != Self::Exec
    }

    pub(super) fn may_see(self, visibility: Option<Visibility>) -> bool {
        visibility.unwrap_or_default()
            <= if self == Self::Admin { Visibility::Admin } else { Visibility::Shared }
    }

    pub(super) fn sees(self, visibility: Option<Visibility>, status: Option<Status>) -> bool {
        self.may_see(visibility) && (self == Self::Admin || !status.is_some_and(Status::is_called_off))
    }

    #[doc(hidden)]
    pub fn access(self, seen: Seen) -> Access {
        match (seen, self) {
            (_, Self::Internal) | (Seen::ByAll, _) => Access::All,
            (Seen::ByStaff | Seen::AsAddress, Self::Team | Self::Admin) => Access::All,
            (Seen::ByAdmin | Seen::AsReference, Self::Admin) => Access::All,
            (Seen::AsReference, Self::Team) | (Seen::AsContact, Self::Admin) => Access::Part,
            _ => Access::Nothing,
        }
    }

    pub(super) fn sees_address_of(self, stop: &Stop) -> bool {
        stop.is_accommodation() || self.access(Seen::AsAddress) == Access::All
    }
}

/// How much of a field an audience sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    All,
    Part,
    Nothing,
}
