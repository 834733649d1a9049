//! How much of each class a level has, and the forms in which that is shown.

use std::ops::{AddAssign, Index};

use serde_json::{Map, Value};

use super::{Class, Overlay};

/// How much of each class a level has, indexed by [`Class`]. What tags rule out is not counted.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Totals([f64; Class::COUNT]);

/// The amount of one class.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Total {
    /// The class.
    pub class: Class,
    /// How much there is, in `unit`.
    pub amount: f64,
    /// `m` or `m²`.
    pub unit: &'static str,
}

impl Totals {
    /// The total of each class that is measured, in the order of [`Class::ALL`].
    pub fn rows(&self) -> impl Iterator<Item = Total> {
        Class::ALL.into_iter().filter_map(|class| {
            Some(Total {
                class,
                amount: self[class],
                unit: class.measure()?.unit(),
            })
        })
    }

    /// One line for a status bar, such as "Cover 28 m full, 6 m half  ·  Runnable 53 m²".
    pub fn summary(&self) -> String {
        let mut parts = Vec::new();
        for overlay in Overlay::ALL {
            let rows = self.rows().filter(|row| row.class.offers(overlay));
            let amounts: Vec<String> = rows.map(Total::in_words).collect();
            if !amounts.is_empty() {
                let label = overlay.spec().summary_label;
                parts.push(format!("{label} {}", amounts.join(", ")));
            }
        }
        parts.join("  ·  ")
    }

    /// The totals as entries of a JSON report, with each amount passed through `round`.
    ///
    /// A key is an overlay and a unit. An overlay of several classes has an object:
    /// `"cover_m": {"full": 28.0, "half": 6.0, "low": 0.0}, "wall_run_m2": 53.2`.
    pub fn to_json(&self, round: impl Fn(f64) -> f64) -> Map<String, Value> {
        let mut entries = Map::new();
        for row in self.rows() {
            let overlay = row.class.overlay();
            let key = format!("{}_{}", overlay.json_key(), row.unit.replace('²', "2"));
            let entry = entries.entry(key).or_insert(Value::Null);
            let amount = Value::from(round(row.amount));
            if row.shares_its_overlay() {
                entry[row.class.spec().name] = amount;
            } else {
                *entry = amount;
            }
        }
        entries
    }

    pub(crate) fn add(&mut self, class: Class, amount: f32) {
        self.0[class.index()] += f64::from(amount);
    }
}

impl Total {
    /// Whether its class has to be named, since the overlay's name doesn't say which it is.
    fn shares_its_overlay(self) -> bool {
        self.class.overlay().classes().len() > 1
    }

    fn in_words(self) -> String {
        let amount = format!("{:.0} {}", self.amount, self.unit);
        if self.shares_its_overlay() {
            format!("{amount} {}", self.class.spec().name)
        } else {
            amount
        }
    }
}

impl Index<Class> for Totals {
    type Output = f64;

    fn index(&self, class: Class) -> &f64 {
        &self.0[class.index()]
    }
}

impl AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        for (own, added) in self.0.iter_mut().zip(other.0) {
            *own += added;
        }
    }
}
