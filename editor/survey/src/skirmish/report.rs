//! A skirmish in figures.

use serde_json::{Map, Value, json};

use super::{Death, Round, Skirmish};
use crate::rounded::{Rounded, Vector};

impl Skirmish {
    /// How many rounds the team with this index won. `None` counts the draws.
    pub fn wins(&self, team: Option<usize>) -> usize {
        self.rounds.iter().filter(|it| it.winner == team).count()
    }

    /// The mean seconds until anyone saw an enemy, over the rounds in which anyone did.
    pub fn first_contact(&self) -> Option<f32> {
        let times = Vec::from_iter(self.rounds.iter().filter_map(|it| it.first_contact));
        (!times.is_empty()).then(|| times.iter().sum::<f32>() / times.len() as f32)
    }

    /// The sum of a figure over the rounds.
    pub fn total(&self, figure: impl Fn(&Round) -> u64) -> u64 {
        self.rounds.iter().map(figure).sum()
    }

    /// How many bots were stuck, counting each once in a round.
    pub fn stuck(&self) -> u64 {
        self.total(|round| round.stuck.len() as u64)
    }

    /// The deaths of all rounds.
    pub fn deaths(&self) -> impl Iterator<Item = &Death> {
        self.rounds.iter().flat_map(|round| &round.deaths)
    }

    /// Its figures in words, but for who won. `cover` is its [`Skirmish::cover_metres`].
    pub fn figures(&self, (offered, unused): (f32, f32)) -> [(&'static str, String); 6] {
        let contact = self.first_contact();
        let shots = self.total(|round| round.shots);
        let share = |part: u64| format!("{:.0} %", 100.0 * part as f32 / shots.max(1) as f32);
        let hits = share(self.total(|round| round.hits));
        let seconds: f32 = self.rounds.iter().map(|round| round.seconds).sum();
        let length = seconds / self.rounds.len().max(1) as f32;
        [
            (
                "First contact",
                contact.map_or("never".into(), |it| format!("{it:.1} s")),
            ),
            ("A round takes", format!("{length:.0} s")),
            ("Hits", format!("{hits} of {shots} shots")),
            (
                "Stopped by cover",
                share(self.total(|round| round.blocked_by_cover)),
            ),
            ("Unused cover", format!("{unused:.0} of {offered:.0} m")),
            ("Stuck", self.stuck().to_string()),
        ]
    }

    /// As `parapet skirmish --json` prints it.
    pub fn to_json(&self) -> Value {
        let teams = self.field.teams();
        let mut wins = Map::new();
        for (index, team) in teams.iter().enumerate() {
            wins.insert(team.name.clone(), self.wins(Some(index)).into());
        }
        let deaths = self.deaths().map(|death| {
            json!({
                "at": Vector::from(death.at),
                "team": teams[death.team].name,
                "from": Vector::from(death.from.unwrap_or(death.at)),
            })
        });
        json!({
            "rounds": self.rounds.len(),
            "wins": wins,
            "draws": self.wins(None),
            "first_contact_s": self.first_contact().map(Rounded),
            "shots": self.total(|round| round.shots),
            "hits": self.total(|round| round.hits),
            "blocked_by_cover": self.total(|round| round.blocked_by_cover),
            "stuck": self.stuck(),
            "deaths": Vec::from_iter(deaths),
        })
    }
}
