//! Suggesting the name that somebody meant.

/// The known name within `slips` edits of `name`, letter case aside.
pub fn closest<'a>(
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
    slips: usize,
) -> Option<&'a str> {
    let name = name.to_lowercase();
    known
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= slips)
        .map(|candidate| {
            (
                strsim::osa_distance(&name, &candidate.to_lowercase()),
                candidate,
            )
        })
        .filter(|&(distance, _)| distance <= slips)
        .min()
        .map(|(_, candidate)| candidate)
}

/// The end of a message about an unknown name: the likely spelling, or else the choices.
pub fn did_you_mean<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    match closest(name, known.iter().copied(), 2.min(name.len() / 2)) {
        Some(likely) => format!("did you mean `{likely}`?"),
        None if known.is_empty() => "there are none".to_owned(),
        None => format!("the choices are {}", known.join(", ")),
    }
}
