//! What a program printed, as the blocks that go under a failure.

use crate::outcome::{Section, SectionKind};
use crate::plan::Stream;
use crate::text::excerpt;

const OUTPUT_LINES: usize = 40;

pub fn output_section(title: &str, output: &[u8]) -> Section {
    Section {
        title: title.to_owned(),
        kind: SectionKind::Output,
        text: excerpt(output, OUTPUT_LINES),
    }
}

pub fn stream_sections<'a>(streams: impl IntoIterator<Item = (Stream, &'a [u8])>) -> Vec<Section> {
    let spoken = streams
        .into_iter()
        .filter(|(_, bytes)| !bytes.trim_ascii().is_empty());
    spoken
        .map(|(stream, bytes)| output_section(stream.name(), bytes))
        .collect()
}
