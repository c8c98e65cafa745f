//! One line of JSON for each test, written whole as the test ends, so that a killed run leaves a
//! readable file.

use std::io::{self, Write};

use crate::events::{Event, Report};

pub struct Json(pub Box<dyn Write>);

impl Report for Json {
    fn event(&mut self, event: Event) -> io::Result<()> {
        let Event::Finished(outcome) = event else {
            return Ok(());
        };
        let mut line = serde_json::to_vec(outcome)?;
        line.push(b'\n');
        self.0.write_all(&line)?;
        self.0.flush()
    }
}
