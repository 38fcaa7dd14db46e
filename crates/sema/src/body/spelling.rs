//! Suggestions for misspelt names.

use apus_source::Name;

/// The known name that `name` is most likely a slip for.
pub(super) fn closest(name: Name, known: impl IntoIterator<Item = Name>) -> Option<Name> {
    let tolerance = name.chars().count().div_ceil(4);
    let public = known.into_iter().filter(|&other| other != name && !other.starts_with('_'));
    let distances = public.map(|other| (strsim::osa_distance(&name, &other), other));
    distances
        .filter(|&(distance, _)| distance <= tolerance && distance < name.len())
        .min()
        .map(|(_, other)| other)
}
