//! The fields of the machine, its states, and their rules, retriers and catchers.

use super::Kind::{self, *};
use super::operators::OPERATORS;
use super::table::Table;
use super::{Alternatives, Field, Language, Part, StateType, map};

macro_rules! table {
    ($($group:expr),+) => {
        const { &Table::of(const { &[$($group),+] }) }
    };
}

pub(super) fn table(part: Part) -> &'static Table {
    match part {
        Part::Machine => table![COMMENT, MACHINE, FLOW],
        Part::State(StateType::Task) => {
            table![STATE, COMMENT, TASK, INPUT, PARAMETERS, ARGUMENTS, RESULT, OUTPUT, ASSIGN, RECOVERY, EXIT]
        }
        Part::State(StateType::Parallel) => {
            table![STATE, COMMENT, PARALLEL, INPUT, PARAMETERS, ARGUMENTS, RESULT, OUTPUT, ASSIGN, RECOVERY, EXIT]
        }
        Part::State(StateType::Map) => {
            table![STATE, COMMENT, INPUT, map::STATE, RESULT, OUTPUT, ASSIGN, RECOVERY, EXIT]
        }
        Part::State(StateType::Pass) => {
            table![STATE, COMMENT, INPUT, PARAMETERS, PASS, OUTPUT, ASSIGN, EXIT]
        }
        Part::State(StateType::Wait) => table![STATE, COMMENT, WAIT, INPUT, OUTPUT, ASSIGN, EXIT],
        Part::State(StateType::Choice) => table![STATE, COMMENT, CHOICE, INPUT, OUTPUT, ASSIGN],
        Part::State(StateType::Succeed) => table![STATE, COMMENT, INPUT, OUTPUT],
        Part::State(StateType::Fail) => table![STATE, COMMENT, FAIL],
        Part::Branch => table![COMMENT, FLOW],
        Part::Processor => table![COMMENT, map::PROCESSOR, FLOW],
        Part::Rule => table![TEST, RULE, OPERATORS, ASSIGN, COMMENT],
        Part::NestedRule => table![TEST, OPERATORS, COMMENT],
        Part::Retrier => table![ERRORS, RETRIER, COMMENT],
        Part::Catcher => table![ERRORS, CATCHER, ASSIGN, COMMENT],
        Part::ProcessorConfig => table![map::PROCESSOR_CONFIG],
        Part::ItemReader => table![map::READER],
        Part::ReaderConfig => table![map::READER_CONFIG],
        Part::ItemBatcher => table![map::BATCHER],
        Part::ResultWriter => table![map::WRITER],
        Part::WriterConfig => table![map::WRITER_CONFIG],
    }
}

pub(super) fn alternatives(part: Part) -> &'static [Alternatives] {
    const fn one_of(names: &'static [&'static str]) -> Alternatives {
        Alternatives { names, is_required: true }
    }
    const fn at_most_one(names: &'static [&'static str]) -> Alternatives {
        Alternatives { names, is_required: false }
    }
    const EXIT: Alternatives = one_of(&["Next", "End"]);
    const TASK: &[Alternatives] = &[
        EXIT,
        at_most_one(&["TimeoutSeconds", "TimeoutSecondsPath"]),
        at_most_one(&["HeartbeatSeconds", "HeartbeatSecondsPath"]),
    ];
    const MAP: &[Alternatives] = &[
        EXIT,
        one_of(&["ItemProcessor", "Iterator"]),
        at_most_one(&["ItemSelector", "Parameters"]),
        at_most_one(&["MaxConcurrency", "MaxConcurrencyPath"]),
        at_most_one(&["ToleratedFailureCount", "ToleratedFailureCountPath"]),
        at_most_one(&["ToleratedFailurePercentage", "ToleratedFailurePercentagePath"]),
    ];
    const WAIT: &[Alternatives] = &[EXIT, one_of(&["SecondsPath", "Seconds", "TimestampPath", "Timestamp"])];
    const FAIL: &[Alternatives] = &[at_most_one(&["Error", "ErrorPath"]), at_most_one(&["Cause", "CausePath"])];
    const BATCHER: &[Alternatives] = &[
        at_most_one(&["MaxItemsPerBatch", "MaxItemsPerBatchPath"]),
        at_most_one(&["MaxInputBytesPerBatch", "MaxInputBytesPerBatchPath"]),
    ];
    match part {
        Part::State(StateType::Task) => TASK,
        Part::State(StateType::Map) => MAP,
        Part::State(StateType::Wait) => WAIT,
        Part::State(StateType::Fail) => FAIL,
        Part::State(StateType::Pass | StateType::Parallel) => &[EXIT],
        Part::ReaderConfig => const { &[at_most_one(&["MaxItems", "MaxItemsPath"])] },
        Part::ItemBatcher => BATCHER,
        _ => &[],
    }
}

pub(super) const fn field(name: &'static str, kind: Kind, help: &'static str) -> Field {
    Field { name, kind, help, language: None, is_required: false, takes_expression: false, is_legacy: false }
}

/// The `...Path` twin of a field that takes an expression in JSONata.
pub(super) const fn twin(name: &'static str) -> Field {
    field(name, ReferencePath, "The same as the field without Path, read from the input at this path.").jsonpath()
}

impl Field {
    pub(super) const fn jsonpath(self) -> Field {
        Field { language: Some(Language::JsonPath), ..self }
    }

    pub(super) const fn jsonata(self) -> Field {
        Field { language: Some(Language::Jsonata), ..self }
    }

    pub(super) const fn required(self) -> Field {
        Field { is_required: true, ..self }
    }

    pub(super) const fn or_expression(self) -> Field {
        Field { takes_expression: true, ..self }
    }

    pub(super) const fn legacy(self) -> Field {
        Field { is_legacy: true, ..self }
    }
}

const FROM_ZERO: Kind = Integer { min: 0, max: 99_999_999 };
const FROM_ONE: Kind = Integer { min: 1, max: 99_999_999 };
const LANGUAGES: Kind = OneOf(&[Language::JsonPath.name(), Language::Jsonata.name()]);
const STATE_TYPES: [&str; 8] = {
    let mut names = [""; 8];
    let mut index = 0;
    while index < names.len() {
        names[index] = StateType::ALL[index].name();
        index += 1;
    }
    names
};

static COMMENT: &[Field] = &[field("Comment", Text, "A note for people. It changes nothing.")];

static MACHINE: &[Field] = &[
    field("QueryLanguage", LANGUAGES, "The language of states that name none. The default is JSONPath."),
    field("TimeoutSeconds", FROM_ONE, "The execution times out after this long. That cannot be caught."),
    field("Version", Text, "The version of the States Language: \"1.0\"."),
];

static FLOW: &[Field] = &[
    field("StartAt", Target, "The state that runs first.").required(),
    field("States", States, "The states, by name. A name is used once in the whole machine.").required(),
];

static STATE: &[Field] = &[
    field("Type", OneOf(&STATE_TYPES), "What the state does.").required(),
    field("QueryLanguage", LANGUAGES, "The language of this state. The default is the machine's."),
];

static EXIT: &[Field] = &[
    field("Next", Target, "The state that runs next."),
    field("End", Boolean, "True ends the execution, branch or iteration after this state."),
];

static INPUT: &[Field] =
    &[field("InputPath", PathOrNull, "Selects the part of the input that the state works on.").jsonpath()];

static PARAMETERS: &[Field] =
    &[field("Parameters", Template, "Builds the input of the work. A key that ends in .$ takes a path.").jsonpath()];

static ARGUMENTS: &[Field] =
    &[field("Arguments", Template, "Builds the input of the work. Strings in {% %} are evaluated.").jsonata()];

const RESULT_PATH: Field =
    field("ResultPath", PathOrNull, "Where in the input the result goes. $ replaces it; null keeps it.").jsonpath();

static RESULT: &[Field] =
    &[field("ResultSelector", ObjectTemplate, "Reshapes the result before ResultPath.").jsonpath(), RESULT_PATH];

static OUTPUT: &[Field] = &[
    field("OutputPath", PathOrNull, "Selects the part of the output that is passed on.").jsonpath(),
    field("Output", Template, "Builds the output. Strings in {% %} are evaluated.").jsonata(),
];

static ASSIGN: &[Field] = &[field("Assign", ObjectTemplate, "Sets variables, which later states read as $name.")];

static RECOVERY: &[Field] = &[
    field("Retry", List(Part::Retrier), "Which errors to try again after, and how often."),
    field("Catch", List(Part::Catcher), "Where to go after an error that retries did not cure."),
];

static TASK: &[Field] = &[
    field("Resource", Resource, "The service call, function or activity that does the work.").required(),
    field("TimeoutSeconds", FROM_ONE, "The task fails with States.Timeout after this long.").or_expression(),
    twin("TimeoutSecondsPath"),
    field("HeartbeatSeconds", FROM_ONE, "The task times out if no heartbeat comes for this long.").or_expression(),
    twin("HeartbeatSecondsPath"),
    field("Credentials", ObjectTemplate, "Holds RoleArn, the role to assume for the call.").or_expression(),
];

static PASS: &[Field] =
    &[field("Result", Literal, "A fixed result. Nothing in it is evaluated.").jsonpath(), RESULT_PATH];

static WAIT: &[Field] = &[
    field("Seconds", FROM_ZERO, "How long to wait.").or_expression(),
    twin("SecondsPath"),
    field("Timestamp", Timestamp, "The time to wait until, such as 2030-01-31T09:00:00Z.").or_expression(),
    twin("TimestampPath"),
];

static FAIL: &[Field] = &[
    field("Error", Text, "The error's name, which retriers and catchers match.").or_expression(),
    field("ErrorPath", PathOrIntrinsic, "The error's name, from a path or an intrinsic function.").jsonpath(),
    field("Cause", Text, "What went wrong, for people to read.").or_expression(),
    field("CausePath", PathOrIntrinsic, "The cause, from a path or an intrinsic function.").jsonpath(),
];

static PARALLEL: &[Field] =
    &[field("Branches", List(Part::Branch), "The flows that run at once, each on the same input.").required()];

static CHOICE: &[Field] = &[
    field("Choices", List(Part::Rule), "The rules, which are tried in order.").required(),
    field("Default", Target, "The state that runs next if no rule matches."),
];

static TEST: &[Field] = &[
    field("Variable", Path, "The path of the value to test.").jsonpath(),
    field("And", List(Part::NestedRule), "Matches if all of these do.").jsonpath(),
    field("Or", List(Part::NestedRule), "Matches if one of these does.").jsonpath(),
    field("Not", Object(Part::NestedRule), "Matches if this does not.").jsonpath(),
];

static RULE: &[Field] = &[
    field("Condition", Boolean, "Matches if this {% %} expression is true.").jsonata().or_expression().required(),
    field("Next", Target, "The state that runs next if the rule matches.").required(),
    field("Output", Template, "Builds the state's output if the rule matches.").jsonata(),
];

static ERRORS: &[Field] =
    &[field("ErrorEquals", Names, "The names of the errors that it takes. States.ALL takes any.").required()];

static RETRIER: &[Field] = &[
    field("IntervalSeconds", FROM_ZERO, "The delay before the first retry. The default is 1."),
    field("MaxAttempts", FROM_ZERO, "How many retries may follow the first try. The default is 3."),
    field("BackoffRate", Number { min: 1.0, max: f64::MAX }, "Multiplies each further delay. The default is 2."),
    field("MaxDelaySeconds", Integer { min: 1, max: 31_622_400 }, "The longest that a delay may grow."),
    field("JitterStrategy", OneOf(&["NONE", "FULL"]), "FULL waits a random part of each delay."),
];

static CATCHER: &[Field] = &[
    field("Next", Target, "The state that handles the error.").required(),
    field("ResultPath", PathOrNull, "Where in the input the error goes. The default replaces the input.").jsonpath(),
    field("Output", Template, "Builds the output. The error is in $states.errorOutput.").jsonata(),
];
