//! Many records in one run of bytes, in which any one is found without decoding the rest.
//!
//! The records come first, in the order of their identifiers. Then each has an entry in the index, which is its
//! identifier and where it ends. The number of records comes last.

pub(crate) type RecordId = u128;

const ID_BYTES: usize = size_of::<RecordId>();
type Entry = [u8; ID_BYTES + size_of::<u64>()];

#[derive(Default)]
pub(crate) struct Volume(pub Vec<u8>);

impl Volume {
    /// Of records with the same identifier, the first is kept.
    pub fn of<'r>(records: impl Iterator<Item = (RecordId, &'r [u8])>) -> Volume {
        let mut records: Vec<_> = records.collect();
        records.sort_by_key(|&(id, _)| id);
        records.dedup_by_key(|&mut (id, _)| id);
        let size: usize = records.iter().map(|(_, record)| record.len() + size_of::<Entry>()).sum();
        let (mut bytes, mut index) = (Vec::with_capacity(size + size_of::<u64>()), Vec::new());
        for &(id, record) in &records {
            bytes.extend(record);
            index.extend(id.to_le_bytes());
            index.extend((bytes.len() as u64).to_le_bytes());
        }
        bytes.extend(index);
        bytes.extend((records.len() as u64).to_le_bytes());
        Volume(bytes)
    }

    pub fn is_empty(&self) -> bool {
        self.index().is_empty()
    }

    pub fn get(&self, id: RecordId) -> Option<&[u8]> {
        self.record(self.index().binary_search_by_key(&id, id_of).ok()?)
    }

    pub fn records(&self) -> impl Iterator<Item = (RecordId, &[u8])> {
        let entries = self.index().iter().enumerate();
        entries.filter_map(|(position, entry)| Some((id_of(entry), self.record(position)?)))
    }

    fn record(&self, position: usize) -> Option<&[u8]> {
        let index = self.index();
        let start = position.checked_sub(1).map_or(0, |before| end_of(&index[before]));
        self.0.get(start..end_of(&index[position]))
    }

    fn index(&self) -> &[Entry] {
        let Some((rest, count)) = self.0.split_last_chunk() else { return &[] };
        let entries = rest.as_rchunks().1;
        &entries[entries.len().saturating_sub(u64::from_le_bytes(*count) as usize)..]
    }
}

fn id_of(entry: &Entry) -> RecordId {
    RecordId::from_le_bytes(std::array::from_fn(|index| entry[index]))
}

fn end_of(entry: &Entry) -> usize {
    u64::from_le_bytes(std::array::from_fn(|index| entry[ID_BYTES + index])) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_merged_volume_has_each_record_once() {
        let first = Volume::of([(9, &b"nine"[..]), (2, b"")].into_iter());
        let second = Volume::of([(5, &b"five"[..]), (9, b"again")].into_iter());
        let merged = Volume::of(first.records().chain(second.records()));
        assert_eq!(Vec::from_iter(merged.records()), [(2, &b""[..]), (5, b"five"), (9, b"nine")]);
        assert_eq!((merged.get(5), merged.get(6)), (Some(&b"five"[..]), None));
        assert_eq!(Volume::default().get(5), None);
    }
}
