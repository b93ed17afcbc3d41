//! The direct evaluator and the library give the same results, on random expressions and data.

use fastrand::Rng;

use super::*;

const NAMES: [&str; 3] = ["a", "b", "c"];
const SCALARS: [&str; 13] =
    ["0", "1", "2", "-1", "2.5", "2.0", "9007199254740993", r#""""#, r#""a""#, r#""b""#, r#""a b,é""#, "true", "null"];
const OPERATORS: [&str; 15] = ["+", "-", "*", "/", "%", "=", "!=", "<", "<=", ">", ">=", "in", "and", "or", "&"];
const FUNCTIONS: [&str; 7] = ["count", "exists", "max", "min", "not", "string", "sum"];

/// Calls, in which `T` stands for a text, `N` for a number, `L` for a list, `O` for an object and `X` for anything.
const CALLS: &str = "abs(N) append(X,X) base64decode(T) base64encode(T) boolean(X) ceil(N) contains(T,T) distinct(L) floor(N) \
    fromMillis(N) join(L) join(L,T) keys(O) length(T) lookup(O,T) lowercase(T) merge([O,O]) merge(L) millis() now() \
    number(T) number(N) parse(T) replace(T,T,T) reverse(L) round(N) round(N,N) split(T,T) string(X) substring(T,N) \
    substring(T,N,N) substringAfter(T,T) substringBefore(T,T) toMillis(T) trim(T) type(X) uppercase(T) uuid() \
    contains(T,/^a|É/i) split(T,/[\\s,]+/) split(T,/b*/) match(T,/(\\d)(\\.)?|[a-z]+/) replace(T,/(a)|\\d/,T) each(O,function($a,$b){X}) \
    sift(O,function($a){X}) map(L,function($a,$b){X}) filter(L,function($a,$b){X})";
const TEXTS: [&str; 14] = [
    "''",
    "'a'",
    "','",
    "' a \\t b,É😀 '",
    "'$1$0$$'",
    "'12'",
    "'-1.50'",
    "'0x1f'",
    "'YWJj'",
    "'{\"a\": [1, 2.0]}'",
    "'[1, {\"b\": null}]'",
    "'2024-01-02T03:04:05.6789Z'",
    "'2024-01-02T03:04:05+02:00'",
    "'{\"a\":1,\"a\":2}'",
];
const NUMBERS: [&str; 9] = ["0", "1", "2", "-2", "2.5", "-0.5", "2.675", "1e15", "1709618828009"];

fn pick(random: &mut Rng, choices: &[&'static str]) -> &'static str {
    choices[random.usize(..choices.len())]
}

fn object(random: &mut Rng, depth: usize) -> Value {
    let names: Vec<_> = NAMES.into_iter().filter(|_| random.u8(..6) > 0).collect();
    Value::object(names.into_iter().map(|name| (name, data(random, depth))))
}

fn data(random: &mut Rng, depth: usize) -> Value {
    match if depth == 0 { 0 } else { random.u8(..5) } {
        0 => json(pick(random, &SCALARS)),
        1 => object(random, depth - 1),
        2 => (0..random.usize(..4)).map(|_| data(random, depth - 1)).collect(),
        3 => (0..random.usize(..4)).map(|_| object(random, 0)).collect(),
        _ => (0..random.usize(..4)).map(|_| object(random, depth - 1)).collect(),
    }
}

/// `in_item` is whether there is a `$`.
fn path(random: &mut Rng, depth: usize, in_item: bool) -> String {
    let heads = ["$states.input", "$a", "$b", "$c", "a", "b", "c", "a", "b", "$"];
    let mut path = pick(random, &heads[..if in_item { heads.len() } else { 4 }]).to_owned();
    for _ in 0..random.usize(..3) {
        path += &match random.u8(..if depth == 0 { 5 } else { 8 }) {
            0..4 => format!(".{}", pick(random, &NAMES)),
            4 => format!("[{}]", random.i8(-2..2)),
            5 => format!("[{}]", expression(random, depth - 1, true)),
            6 => format!(".({})", expression(random, depth - 1, true)),
            _ => format!(".{{'a': {}}}", expression(random, depth - 1, true)),
        };
    }
    path
}

/// Its arguments are mostly of the right types.
fn call(random: &mut Rng, depth: usize, in_item: bool) -> String {
    let shapes: Vec<_> = CALLS.split_whitespace().collect();
    let shape = pick(random, &shapes);
    let (name, parameters) = shape.split_once('(').unwrap();
    let mut fill = |letter| match letter {
        'T' | 'N' | 'L' | 'O' if random.u8(..4) == 0 => expression(random, depth, in_item),
        'T' => pick(random, &TEXTS).into(),
        'N' => pick(random, &NUMBERS).into(),
        'L' => {
            pick(random, &["['b', 'a', 'b']", "[1, $a, 1.0]", "$states.input.b.a", "$split('a,b', ',')", "[]"]).into()
        }
        'O' => pick(random, &["$states.input", "{'c': 1, 'a': $b}", "{}"]).into(),
        'X' => expression(random, depth, in_item),
        other => other.to_string(),
    };
    let arguments: Vec<_> = parameters.chars().map(&mut fill).collect();
    match &arguments[..] {
        [first, comma, rest @ ..] if comma == "," && random.bool() => format!("({first} ~> ${name}({})", rest.concat()),
        _ => format!("${name}({}", arguments.concat()),
    }
}

fn expression(random: &mut Rng, depth: usize, in_item: bool) -> String {
    let inner = |random: &mut Rng| expression(random, depth - 1, in_item);
    let of_item = |random: &mut Rng| expression(random, depth - 1, true);
    match random.u8(..if depth == 0 { 3 } else { 26 }) {
        0 => pick(random, &SCALARS).into(),
        1..4 => path(random, depth, in_item),
        4 | 5 => format!("({} {} {})", inner(random), pick(random, &OPERATORS), inner(random)),
        6 => format!("({} ? {} : {})", inner(random), inner(random), inner(random)),
        7 => format!("${}({})", pick(random, &FUNCTIONS), inner(random)),
        8 => format!("[{}, {}]", inner(random), inner(random)),
        9 => format!("{{'a': {}, 'b': {}}}", inner(random), inner(random)),
        10 => format!("({}){}", inner(random), pick(random, &[".a", "[0]", "[[0..1]]", "[a].b", "[-1].a"])),
        11 => format!("{}{{$string(a): {}}}", path(random, 0, false), of_item(random)),
        12 => format!("{}^({}{})", path(random, 0, false), pick(random, &["", ">"]), of_item(random)),
        13 | 14 => {
            format!("${}({}, function($a) {{ {} }})", pick(random, &["map", "filter"]), inner(random), inner(random))
        }
        15 => format!("($a := {}; $c := {}; {})", inner(random), inner(random), inner(random)),
        16 => format!("{}{}", call(random, depth - 1, in_item), pick(random, &[".a", "[0]", "[-1]", ".$string($)"])),
        17 => format!("{{{}: {}}}", pick(random, &["$a", "$string($b)", "$uppercase('k')", "$c.a"]), inner(random)),
        18 => format!("{}.{{a: {}}}", path(random, 0, in_item), of_item(random)),
        19..25 => call(random, depth - 1, in_item),
        _ => format!("$reduce({}, function($a, $b) {{ {} }}, 0)", inner(random), inner(random)),
    }
}

#[test]
fn the_direct_evaluator_agrees_with_the_library() {
    let mut random = Rng::with_seed(1);
    let mut compared = 0;
    let mut unmet: Vec<_> =
        CALLS.split_whitespace().map(|call| format!("${}(", call.split('(').next().unwrap())).collect();
    for count in 0..9000 {
        let text = expression(&mut random, 1 + count % 3, false);
        let expression = parse(&text);
        let Some(form) = expression.form() else { continue };
        for _ in 0..4 {
            let mut scene = Scene::new(object(&mut random, 3));
            let Ok(direct) = form.evaluate(&mut Scene::new(scene.input.clone()), &mut 0) else { continue };
            let expected = expression.evaluate_in_library(&mut scene, &mut 0).map(|value| value.to_json());
            let direct = direct.map(|value| value.to_json()).ok_or(Failure::Nothing);
            assert_eq!(direct, expected, "{text} on {}", scene.input);
            unmet.retain(|name| !text.starts_with(name));
            compared += 1;
        }
    }
    assert!(compared > 9000 && unmet.is_empty(), "{compared} were compared, but none of {unmet:?}");
}
