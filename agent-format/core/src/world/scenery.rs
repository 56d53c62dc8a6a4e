//! What a map shows around a trip, for a page to draw. The map itself is outside the binary.

use super::{Journey, Position};

/// In the order in which they are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ground {
    Green,
    Water,
    Square,
    River,
    Rail,
    Path,
    Street,
    Road,
}

impl Ground {
    /// Whether its lines are outlines.
    pub fn is_an_area(self) -> bool {
        self <= Self::Square
    }
}

#[derive(Clone, Debug)]
pub struct Shape {
    pub ground: Ground,
    pub name: Option<String>,
    pub lines: Vec<Vec<Position>>,
}

/// A map that can be drawn from. Each error says which map cannot be read.
pub trait Scenery: std::fmt::Debug + Send + Sync {
    /// What can be seen between a south-west and a north-east corner, if this many metres are one dot.
    fn shapes(&self, corners: [Position; 2], metres_a_dot: f64) -> Result<Vec<Shape>, String>;

    /// The course of each journey. It is empty where the map has none.
    fn paths(&self, journeys: &[Journey]) -> Result<Vec<Vec<Position>>, String>;
}
