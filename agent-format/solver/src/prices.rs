//! What each thing costs, in minutes as a traveller feels them. A test holds `spec/arranging.md` to this table.

macro_rules! prices {
    ($($name:ident = $minutes:literal, $what:literal, $why:literal;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Prices {
            $(#[doc = $what] pub $name: i32,)+
        }

        impl Prices {
            pub const USUAL: Self = Self { $($name: $minutes,)+ };
            pub const FREE: Self = Self { $($name: 0,)+ };
            /// What is priced, its usual price, and why.
            pub const TABLE: &[(&str, i32, &str)] = &[$(($what, $minutes, $why)),+];
        }
    };
}

prices! {
    travel = 30, "An hour of travel", "Nobody crosses town twice by choice";
    more_travel = 90, "An hour more of it than the day had, on top", "A detour of ours is worse than one of yours";
    moved = 100, "A stop or an outing on another day", "The plan should still be yours";
    theme = 100, "The same, on top, if its day's note names it", "It is what that day was for";
    traded = 180, "Two days that trade places", "That is one change, as each day stays whole";
    left_behind = 70, "A sight that cannot follow its day there", "Then the day is not whole";
    stays = 15, "A meal or an evening out that stays behind", "It was never the day's to take along";
    reordered = 20, "A stop out of order", "It is a change, and a small one";
    later = 12, "A stated time an hour later", "Plans slip";
    earlier = 18, "A stated time an hour earlier", "That is harder to keep";
    maybe_shut = 90, "An hour outside 10:00 to 17:00 and the draft's time, at a sight whose hours are unknown", "It may be shut";
    early_start = 60, "Setting out an hour before you did, or before 10:00 if you set out later", "Your draft's hours are your habits";
    late_end = 40, "Getting back an hour after you did, or after 18:00 if you were back sooner", "The same";
    wait = 15, "An hour more of gaps that are over an hour long", "Waiting is no holiday";
    lost_meal = 150, "A day loses its breakfast, lunch or dinner, or has two", "You still have to eat, and only once";
    no_time_to_eat = 40, "A day with no lunch stop no longer has half an hour free between 11:30 and 14:30", "The same";
    fuller = 12, "A day an hour fuller than both it and its neighbours were. Two hours cost four times that", "More so the further it goes";
    emptier = 10, "A day an hour emptier than both, in the same way", "A bare day is a day lost";
}
