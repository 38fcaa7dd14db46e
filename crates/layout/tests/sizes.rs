//! Layouts have the sizes that swiftc 6.2 reports on x86-64 Linux, and every case survives its encoding.

use apus_layout::{EnumLayout, ExistentialShape, Layout, Payloads, RecordLayout};

fn record(fields: &[&Layout]) -> Layout {
    RecordLayout::new(fields.iter().copied()).layout
}

fn optional(wrapped: &Layout) -> Layout {
    EnumLayout::optional(wrapped).layout
}

fn cases(payloads: &[&Layout], empty_cases: usize, kind: Payloads) -> EnumLayout {
    let mut cases = vec![None; empty_cases];
    cases.splice(empty_cases / 2..empty_cases / 2, payloads.iter().copied().map(Some));
    let layout = EnumLayout::new(&cases, kind);
    for case in 0..cases.len() as u32 {
        let payload = smallest_value(cases[case as usize], layout.layout.size);
        let mut value = payload.clone();
        layout.encoding.write_case(&mut value, case);
        assert_eq!(layout.encoding.read_case(&value), case);
        layout.encoding.clear_tag(&mut value);
        assert!(cases[case as usize].is_none() || value == payload);
    }
    layout
}

/// Zeros, unless the payload's niche starts there.
fn smallest_value(payload: Option<&Layout>, size: u64) -> Vec<u8> {
    let mut value = vec![0; size as usize];
    if let Some(Layout { niche, .. }) = payload.filter(|payload| payload.niche.size == 8) {
        value[niche.offset as usize + 2] = 1;
    }
    value
}

fn either(first: &Layout, second: &Layout) -> Layout {
    cases(&[first, second], 0, Payloads::Fixed).layout
}

/// Checks the size and the stride, and the sizes under one and two optionals.
#[track_caller]
fn expect(layout: &Layout, sizes: [u64; 4]) {
    let wrapped = optional(layout);
    assert_eq!([layout.size, layout.stride(), wrapped.size, optional(&wrapped).size], sizes);
}

#[test]
fn primitives() {
    expect(&Layout::empty(), [0, 1, 1, 2]);
    expect(&Layout::bool(), [1, 1, 1, 1]);
    expect(&Layout::scalar(8), [8, 8, 9, 10]);
    expect(&Layout::scalar(16), [16, 16, 17, 18]);
    expect(&Layout::unsafe_pointer(), [8, 8, 8, 9]);
    expect(&Layout::function(), [16, 16, 16, 16]);
    expect(&Layout::weak(0), [8, 8, 9, 10]);
    expect(&Layout::weak(1), [16, 16, 16, 16]);
    expect(&ExistentialShape::Opaque.layout(1), [40, 40, 40, 40]);
}

#[test]
fn a_field_may_lie_in_the_trailing_padding_of_the_one_before() {
    let (byte, word) = (Layout::scalar(1), Layout::scalar(8));
    let inner = record(&[&word, &byte]);
    expect(&record(&[&inner, &byte]), [10, 16, 11, 12]);
    expect(&record(&[&byte, &inner, &byte]), [18, 24, 19, 20]);
}

#[test]
fn enums_with_at_most_one_payload() {
    let fixed = |payloads: &[&Layout], empty_cases| cases(payloads, empty_cases, Payloads::Fixed).layout;
    expect(&fixed(&[], 1), [0, 1, 1, 2]);
    expect(&fixed(&[], 3), [1, 1, 1, 1]);
    expect(&fixed(&[], 256), [1, 1, 2, 3]);
    expect(&fixed(&[], 5000), [2, 2, 2, 2]);
    expect(&fixed(&[&Layout::scalar(1)], 2), [2, 2, 3, 4]);
    expect(&fixed(&[&Layout::reference()], 300), [8, 8, 8, 8]);
    expect(&fixed(&[&Layout::empty(), &Layout::empty()], 1), [1, 1, 1, 1]);
    expect(&either(&Layout::empty(), &Layout::reference()), [8, 8, 8, 8]);
}

#[test]
fn payloads_share_their_spare_bits_with_the_tag() {
    let (word, reference) = (Layout::scalar(8), Layout::reference());
    let references = cases(&[&reference, &reference], 1, Payloads::Fixed).layout;
    expect(&references, [8, 8, 8, 8]);
    expect(&either(&references, &references), [8, 8, 8, 8]);
    expect(&cases(&[&Layout::bool(), &Layout::bool()], 1, Payloads::Fixed).layout, [1, 1, 1, 1]);
    expect(&either(&ExistentialShape::Class.layout(1), &word), [16, 16, 16, 16]);
    expect(&either(&optional(&word), &optional(&word)), [9, 16, 9, 9]);
    let padded = record(&[&Layout::scalar(1), &word]);
    expect(&either(&padded, &padded), [16, 16, 16, 16]);
}

#[test]
fn payloads_without_common_spare_bits_get_a_tag_byte() {
    let (word, reference) = (Layout::scalar(8), Layout::reference());
    let string = record(&[&word, &Layout::tagged_object()]);
    expect(&either(&reference, &word), [9, 16, 9, 9]);
    expect(&either(&string, &reference), [17, 24, 17, 17]);
    expect(&either(&Layout::function(), &reference), [17, 24, 17, 17]);
    expect(&either(&optional(&reference), &optional(&reference)), [9, 16, 9, 9]);
    expect(&either(&ExistentialShape::Opaque.layout(1), &word), [41, 48, 41, 41]);
    expect(&either(&Layout::scalar(1), &Layout::scalar(4)), [5, 8, 5, 5]);
    expect(&cases(&[&reference, &reference], 0, Payloads::Generic).layout, [9, 16, 9, 9]);
}
