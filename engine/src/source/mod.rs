//! Opens a definition as people keep it: JSON or YAML, with placeholders, on its own or inside a template.
//!
//! ```
//! use steplab::source::{LoadOptions, load};
//!
//! let text = "StartAt: Nap\nStates:\n  Nap:\n    Type: Wait\n    Seconds: ${Delay}\n    End: true\n";
//! let loaded = load(text, &LoadOptions::default());
//! assert!(loaded.definition.program.is_some());
//! assert_eq!(loaded.placeholders, ["Delay"]);
//! ```

mod container;
mod fill;
mod functions;
mod locate;
mod spliced;
mod write;
mod yaml;

use std::collections::BTreeMap;

use serde::Serialize;

use self::container::{Body, Entry};
use self::functions::Resolver;
pub use self::locate::locate_field;
use crate::definition::syntax::{Node, parse_json};
use crate::definition::{Definition, Diagnostic, MachineType, Span, check_file, code, placeholder};
use crate::value::Value;

/// Values for `${Name}` placeholders, by name.
pub type Substitutions = BTreeMap<String, Value>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LoadOptions {
    /// Outranks the type that a template gives.
    pub machine_type: Option<MachineType>,
    /// They outrank those of a template.
    pub substitutions: Substitutions,
    /// Which of a file's machines to load, by its logical id or its name.
    pub machine: Option<String>,
}

/// What kind of file a definition was found in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// The definition itself, in JSON: the one format that the designer's graph can edit.
    Json,
    Yaml,
    /// SAM and CDK's output too.
    CloudFormation,
    Serverless,
    /// The output of `describe-state-machine`.
    Description,
}

/// A file that holds the definition. The engine reads no files, so its host must.
#[derive(Clone, Debug, PartialEq)]
pub struct DefinitionUri {
    /// As written: relative to the template.
    pub path: String,
    /// What to load that file with.
    pub options: LoadOptions,
}

/// The reading of a file. Every span, line and column in it is a place in that file.
#[derive(Clone, Debug)]
pub struct Loaded {
    pub definition: Definition,
    pub machine_type: MachineType,
    /// The machine's name, if the file gives it one, or else its logical id.
    pub name: Option<String>,
    /// Plain JSON for [`Definition::read`], with substitutions applied and unfilled placeholders kept. It is the
    /// text itself if that is plain JSON already, or if no definition could be found in it.
    pub asl: String,
    pub format: Format,
    /// The logical id of each machine in the file. With several, [`LoadOptions::machine`] must choose.
    pub machines: Vec<String>,
    /// The names of the placeholders that are still unfilled, in order of appearance.
    pub placeholders: Vec<String>,
    /// Set if the definition is in another file. Until that is loaded, `definition` has an error that says so.
    pub definition_uri: Option<DefinitionUri>,
}

type Attempt<T> = Result<T, Box<Diagnostic>>;

/// Reads a file's text. What is wrong with it is in the diagnostics of the definition.
pub fn load(text: &str, options: &LoadOptions) -> Loaded {
    let mut loader = Loader::new(text, options);
    let (mut definition, asl, placeholders) = match loader.find_definition() {
        Ok((root, is_changed)) => {
            let asl = if is_changed || loader.format != Format::Json { write::to_json(&root) } else { text.into() };
            let placeholders = if placeholder::first(&asl).is_some() { fill::unfilled(&root) } else { Vec::new() };
            (Definition::read_tree(&root, text, &asl, loader.machine_type), asl, placeholders)
        }
        Err(error) => (Definition::refused(*error, text), text.into(), Vec::new()),
    };
    if !loader.is_json_syntax {
        definition.diagnostics.iter_mut().for_each(|diagnostic| diagnostic.fix = None);
    }
    let Loader { machine_type, name, format, machines, definition_uri, .. } = loader;
    Loaded { definition, machine_type, name, asl, format, machines, placeholders, definition_uri }
}

/// The definition and the placeholders that [`load`] would find in the value's JSON, with no need to write and read
/// that. `None` unless the value is a definition itself, and there is nothing to fill in.
pub fn check_value(value: &Value, options: &LoadOptions) -> Option<(Definition, Vec<String>)> {
    value.get("States").filter(|_| options.substitutions.is_empty())?;
    let (definition, root) = Definition::read_value(value, options.machine_type.unwrap_or_default())?;
    Some((definition, fill::unfilled(&root)))
}

/// What has been learnt of a file so far. It is kept even if a later step fails.
struct Loader<'a> {
    text: &'a str,
    options: &'a LoadOptions,
    machine_type: MachineType,
    name: Option<String>,
    format: Format,
    machines: Vec<String>,
    definition_uri: Option<DefinitionUri>,
    /// The definition is spelt in the file as JSON, so fixes, which are JSON, apply to it.
    is_json_syntax: bool,
}

impl<'a> Loader<'a> {
    fn new(text: &'a str, options: &'a LoadOptions) -> Loader<'a> {
        Loader {
            text,
            options,
            machine_type: options.machine_type.unwrap_or_default(),
            name: None,
            format: Format::Json,
            machines: Vec::new(),
            definition_uri: None,
            is_json_syntax: true,
        }
    }

    /// The definition's tree, and whether substitutions have changed it.
    fn find_definition(&mut self) -> Attempt<(Node, bool)> {
        check_file(self.text)?;
        let (mut root, has_tags) = self.parse()?;
        if let Some((format, entries)) = container::entries(&root) {
            self.format = format;
            self.machines = entries.iter().filter_map(|entry| entry.id).map(String::from).collect();
            let entry = container::choose(&entries, self.options.machine.as_deref())?;
            return Ok((self.extract(&root, entry)?, true));
        }
        if has_tags {
            root = Resolver::new(self.text).resolve(&root)?;
        }
        let is_changed = fill::definition(&mut root, &self.options.substitutions)?;
        Ok((root, is_changed))
    }

    /// The file's tree, and whether it has YAML tags such as `!Ref`.
    fn parse(&mut self) -> Attempt<(Node, bool)> {
        let start =
            self.text.trim_start_matches(|next: char| next.is_whitespace() || "\u{feff}\u{200b}".contains(next));
        let is_meant_as_json = start.starts_with(['{', '[', '/', '`']) || start.contains('\0');
        if !is_meant_as_json {
            let parsed = yaml::parse(self.text);
            // Any line of prose is YAML, but no definition.
            if parsed.as_ref().map_or(true, |(root, _)| root.is_object()) {
                (self.format, self.is_json_syntax) = (Format::Yaml, false);
                return parsed;
            }
        }
        Ok((parse_json(self.text)?, false))
    }

    /// The definition of one of the machines of a template.
    fn extract(&mut self, root: &Node, entry: &Entry) -> Attempt<Node> {
        let mut resolver = Resolver::new(self.text);
        let body = match entry.body {
            Body::Inline(node) => resolver.resolve(node),
            Body::Text(node) => {
                self.is_json_syntax = false;
                resolver.splice(node)?.parse()
            }
            Body::File(node, path) => Err(container::elsewhere(node, path)),
            Body::Missing => Err(container::missing(entry.span)),
        };
        let substitutions = self.settings(root, entry, &mut resolver)?;
        if let Body::File(_, path) = entry.body {
            let options = LoadOptions { machine_type: Some(self.machine_type), substitutions, machine: None };
            self.definition_uri = Some(DefinitionUri { path: path.into(), options });
            return body;
        }
        let mut body = body?;
        fill::definition(&mut body, &substitutions)?;
        Ok(body)
    }

    /// Takes a machine's name and type, and gives all the substitutions that apply to its definition.
    fn settings(&mut self, root: &Node, entry: &Entry, resolver: &mut Resolver) -> Attempt<Substitutions> {
        /// How long a chain of a file's values that name each other is followed.
        const ROUNDS: usize = 4;
        let mut resolve = |node: Option<&Node>| -> Attempt<Value> {
            Ok(node.map(|node| resolver.resolve(node)).transpose()?.and_then(|node| node.to_value().ok()).into())
        };
        let (name, kind, given) = (resolve(entry.name)?, resolve(entry.kind)?, resolve(entry.substitutions)?);
        let mut of_file = container::defaults(root, &resolver.referenced);
        if self.format == Format::Serverless {
            of_file.extend(container::own_values(&resolver.resolve(root)?));
        }
        let of_caller = &self.options.substitutions;
        of_file.retain(|name, _| !of_caller.contains_key(name));
        let mut known = of_caller.clone();
        for _ in 0..ROUNDS {
            fill::overlay(&mut known, &of_file, entry.span)?;
        }

        let filled = |value: Value| fill::text(value.as_str()?, &known);
        self.name = filled(name).or(entry.id.map(String::from));
        let is_express = filled(kind).is_some_and(|kind| kind.eq_ignore_ascii_case("EXPRESS"));
        self.machine_type =
            self.options.machine_type.or(is_express.then_some(MachineType::Express)).unwrap_or_default();

        let given = given.as_object().into_iter().flat_map(|members| members.iter());
        let given = given.filter(|(name, _)| !of_caller.contains_key(&**name));
        fill::overlay(&mut known, &given.map(|(name, value)| (name.to_string(), value.clone())).collect(), entry.span)?;
        Ok(known)
    }
}

/// How much more a step may make, in about the bytes that it would take as text. Aliases, joins and substitutions
/// can each multiply a small file.
struct Budget(usize);

impl Budget {
    /// What a node costs besides its text.
    const NODE: usize = 16;

    fn new() -> Budget {
        Budget(8 << 20)
    }

    fn spend(&mut self, amount: usize, span: Span, cause: &str) -> Attempt<()> {
        let refuse = || {
            Diagnostic::error(code::TOO_LARGE, span, format!("The file is too large: its {cause} expand past 8 MiB"))
        };
        self.0 = self.0.checked_sub(amount).ok_or_else(refuse)?;
        Ok(())
    }
}

#[cfg(test)]
mod tests;
