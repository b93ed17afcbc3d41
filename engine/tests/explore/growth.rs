//! Long workflows, in which most forks are run only in part.

use serde_json::{Value as Json, json};
use steplab::explore::Explorer;
use steplab::scenario::{Files, Project, Suite};

use crate::cases::{catch_all, check_clean, check_fault, flow, names, reads, with};

/// The states of one link of a chain, from the name of its first, and that of the state after it.
type Link = fn(&str, &str) -> Json;

/// States from `{prefix}000` on, which lead to `end`.
fn chain(prefix: &str, length: usize, end: &str, link: Link) -> Json {
    let name = |index| if index < length { format!("{prefix}{index:03}") } else { end.into() };
    (0..length).map(|index| link(&name(index), &name(index + 1))).fold(json!({}), with)
}

fn plain(name: &str, next: &str) -> Json {
    json!({name: {"ResultPath": null, "Next": next}})
}

/// It needs a field of the result before it.
fn reading(name: &str, next: &str) -> Json {
    json!({name: {"Parameters": {"id.$": "$.id"}, "Next": next}})
}

fn polling(name: &str, next: &str) -> Json {
    let [check, pause, flag] = ["check", "pause", "flag"].map(|suffix| format!("{name} {suffix}"));
    let rules = json!([{"Variable": "$.got.status", "StringEquals": "BUSY", "Next": pause},
        {"Variable": "$.got.total", "NumericGreaterThan": 9, "Next": flag}]);
    json!({name: {"ResultPath": "$.got", "Retry": [{"ErrorEquals": ["States.ALL"]}], "Next": check},
        &check: {"Choices": rules, "Default": next}, &pause: {"Type": "Wait", "Seconds": 5, "Next": name},
        &flag: {"Type": "Pass", "Result": true, "ResultPath": "$.flag", "Next": next}})
}

/// It goes round until a result is made up that lets it go on.
fn looping(name: &str, next: &str) -> Json {
    let (check, rule) =
        (format!("{name} check"), json!({"Variable": "$.status", "StringEquals": "DONE", "Next": next}));
    json!({name: {"Next": check}, &check: {"Choices": [rule], "Default": name}})
}

/// The moments of a search, less those that it takes to play the scenarios of its report.
fn moments_beyond_report(link: Link, length: usize) -> u64 {
    let definition = flow(with(chain("A", length, "Z", link), json!({"Z": {"Type": "Succeed"}})));
    let project = Project::parse(&json!({"steplab": 1, "definition": definition}).to_string()).unwrap();
    let suite = Suite::load(&project, &Files::new()).unwrap();
    let mut explorer = Explorer::new(suite.clone(), &[], Explorer::DEFAULT_MAX_RUNS).unwrap();
    while !explorer.work() {}
    let report = explorer.report();
    assert_eq!((report.coverage.gaps(), &report.shortfalls), (Vec::new(), &Vec::new()));
    let scenarios = report.findings().map(|finding| &finding.scenario).chain(&report.scenarios);
    explorer.moments().saturating_sub(scenarios.map(|scenario| suite.play(scenario).unwrap().simulator.moment()).sum())
}

#[test]
fn work_grows_no_faster_than_the_definition_and_the_report() {
    for link in [reading, polling, looping] as [Link; 3] {
        let [short, long] = [20, 80].map(|length| moments_beyond_report(link, length));
        assert!(long < 6 * short, "{short} moments, and {long} for four times the length");
    }
}

#[test]
fn all_that_is_found_in_a_long_workflow_reproduces() {
    let definition = flow(with(chain("A", 12, "Z", polling), json!({"Z": {"Type": "Succeed"}})));
    for given in [json!({}), json!({"mocks": {"A009": {"result": {"status": "OK", "total": 1}}}})] {
        let report = check_clean(definition.clone(), given);
        assert_eq!((report.endings.len(), report.unbounded.len()), (13, 12));
    }
}

#[test]
fn a_fault_is_found_far_from_the_start_and_from_its_cause() {
    let cause = json!({"B": {"ResultPath": null, "Catch": catch_all("C000", "$"), "Next": "C000"}, "D": reads("$.id")});
    let definition = flow(with(with(chain("A", 30, "B", plain), chain("C", 30, "D", plain)), cause));
    check_fault(definition, json!({}), "States.Runtime in Parameters of \"D\"");
}

#[test]
fn a_late_fork_has_the_variables_and_the_turns_before_it() {
    let is = |variable, value| json!({"Variable": variable, "StringEquals": value});
    let go = |rule, next| json!([with(rule, json!({"Next": next}))]);
    let states = json!({"A": {"Assign": {"kind.$": "$.kind"}, "Next": "B"},
        "B": {"Choices": go(json!({"Not": is("$kind", "a")}), "Y"), "Default": "C000"},
        "D": {"Catch": catch_all("E", "$"), "End": true},
        "E": {"Choices": go(json!({"And": [is("$kind", "a"), is("$.Error", "Late")]}), "F"), "Default": "Y"},
        "F": reads("$kind"), "Y": {"Type": "Succeed"}});
    check_clean(flow(with(states, chain("C", 30, "D", plain))), json!({}));
}

#[test]
fn time_that_a_late_fork_loses_still_counts() {
    let wait = |seconds, next| json!({"Type": "Wait", "Seconds": seconds, "Next": next});
    let retried =
        json!({"ResultPath": null, "Next": "C000", "Retry": [{"ErrorEquals": ["Busy"], "IntervalSeconds": 9}]});
    let states = json!({"A": wait(50, "A000"), "B": retried, "D": wait(45, "E"), "E": {"Type": "Succeed"}});
    let definition = flow(with(with(chain("A", 30, "B", plain), chain("C", 30, "D", plain)), states));
    let report = check_clean(with(definition, json!({"TimeoutSeconds": 100})), json!({}));
    assert!(names(&report.endings).contains(&"The execution times out in \"D\""));
}

#[test]
fn every_rule_of_a_very_wide_choice_is_reached() {
    let rules: Json =
        (0..620).map(|value| json!({"Variable": "$.kind", "NumericEquals": value, "Next": "B"})).collect();
    check_clean(flow(json!({"A": {"Choices": rules, "Default": "B"}, "B": {"Type": "Succeed"}})), json!({}));
}
