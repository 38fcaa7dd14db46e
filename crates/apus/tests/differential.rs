//! A few generated programs print the same in every mode. docs/development.md has the command for long runs.

use apus_fuzz::{Campaign, Differential};

#[test]
fn generated_programs_agree_across_modes() {
    let search = Differential {
        apus: env!("CARGO_BIN_EXE_apus").into(),
        cache: env!("CARGO_TARGET_TMPDIR").into(),
        swiftc: Vec::new(),
        modes: Vec::new(),
    };
    let findings = Campaign { seeds: 0..24, jobs: 0 }.run(&search, |_| {}).unwrap();
    let faults: Vec<_> = findings.iter().map(|finding| (finding.seed, &finding.fault)).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}
