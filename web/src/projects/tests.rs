use super::import::{File, missing_file, records};
use super::{Record, examples};
use crate::debugger::SavedRun;

const PROJECT: &str =
    r#"{"steplab": 1, "definition": "flows/a.asl.json", "objectFiles": {"bucket": {"key": "rows.csv"}}}"#;

/// Each record as its name, its text and the file that it still lacks; or else the error.
#[track_caller]
fn check(files: &[(&str, &str)], expected: &[&str]) {
    let files = files.iter().map(|&(name, text)| File { name: name.into(), text: text.into() });
    let shown = records(files.collect()).into_iter().map(|record| match record {
        Ok(Record { project, .. }) => {
            format!("{}|{}|{}", project.name, project.source.text, missing_file(&project).unwrap_or_default())
        }
        Err(message) => message,
    });
    assert_eq!(shown.collect::<Vec<_>>(), expected);
}

#[test]
fn any_other_file_is_a_definition() {
    check(&[("a.asl.yaml", "StartAt: A"), (".json", "{")], &["a|StartAt: A|", "Untitled|{|"]);
}

#[test]
fn a_project_takes_in_the_files_that_it_names() {
    check(&[("p.json", PROJECT)], &["p||flows/a.asl.json"]);
    check(&[("a.asl.json", "{}"), ("p.json", PROJECT)], &["p|{}|rows.csv"]);
    check(&[("rows.csv", "x"), ("a.asl.json", "{}"), ("p.json", PROJECT)], &["p|{}|"]);
}

#[test]
fn a_newer_backup_is_refused_by_name() {
    check(
        &[("b.json", r#"{"steplabDesigner": 2}"#)],
        &["b.json cannot be opened: it has version 2, which needs a newer Steplab."],
    );
}

#[test]
fn every_example_is_whole_and_comes_back_from_storage() {
    assert_eq!(examples::all().filter(|record| missing_file(&record.project).is_none()).count(), 5);
    for mut record in examples::all() {
        record.project.input = "{broken".into();
        record.breakpoints.insert("A".into());
        record.runs.push(SavedRun { number: 2, origin: Some(1), simulator: "{}".into(), pause: None });
        assert_eq!(Record::read(&record.write()), Ok(record));
    }
}
