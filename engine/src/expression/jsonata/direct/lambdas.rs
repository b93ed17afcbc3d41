//! The built-in functions that take a function, where that is written in place.

use super::Form;
use super::evaluate::{Attempt, Declined, Run};
use super::values::object_of;
use crate::value::{Object, Value};

impl Run<'_> {
    /// The array that a function of this name is to go through.
    fn list(&mut self, name: &str, input: &Form, context: &[Value]) -> Attempt {
        self.require_builtin(name)?;
        self.form(input, context)
            .and_then(|found| if let Some(Value::Array(_)) = found { Ok(found) } else { Err(Declined) })
    }

    fn apply(&mut self, body: &Form, arguments: [Option<Value>; 2], context: &[Value]) -> Attempt {
        self.parameters.extend(arguments);
        let found = self.form(body, context);
        self.parameters.truncate(self.parameters.len() - 2);
        found
    }

    pub(super) fn reduce(&mut self, [input, body, initial]: &[Form; 3], context: &[Value]) -> Attempt {
        let input = self.list("reduce", input, context)?;
        let initial = self.form(initial, context)?.filter(|initial| !initial.is_null()).ok_or(Declined)?;
        self.items(&input)?
            .iter()
            .try_fold(Some(initial), |sofar, item| self.apply(body, [sofar, Some(item.clone())], context))
    }

    pub(super) fn map(&mut self, [input, body]: &[Form; 2], context: &[Value]) -> Attempt {
        let input = self.list("map", input, context)?;
        let mut results = Vec::new();
        for (index, item) in self.items(&input)?.iter().enumerate() {
            match self.apply(body, [Some(item.clone()), Some(index.into())], context)? {
                Some(Value::Array(_)) => return Err(Declined),
                found => results.extend(found),
            }
        }
        self.sequence(results)
    }

    pub(super) fn filter(&mut self, [input, body]: &[Form; 2], context: &[Value]) -> Attempt {
        let input = self.list("filter", input, context)?;
        let mut kept = Vec::new();
        for (index, item) in self.items(&input)?.iter().enumerate() {
            let verdict = self.apply(body, [Some(item.clone()), Some(index.into())], context)?;
            kept.extend(self.is_truthy(&verdict)?.then(|| item.clone()));
        }
        self.sequence(kept)
    }

    /// The object that a function of this name is to go through.
    fn record(&mut self, name: &str, input: &Form, context: &[Value]) -> Attempt<Object> {
        self.require_builtin(name)?;
        if let Some(Value::Object(object)) = self.form(input, context)? { Ok(object) } else { Err(Declined) }
    }

    pub(super) fn each(&mut self, [input, body]: &[Form; 2], context: &[Value]) -> Attempt {
        let mut results = Vec::new();
        for (key, value) in self.record("each", input, context)?.iter() {
            match self.apply(body, [Some(value.clone()), Some(key.clone().into())], context)? {
                Some(Value::Array(_)) => return Err(Declined),
                found => results.extend(found),
            }
        }
        self.sequence(results)
    }

    pub(super) fn sift(&mut self, [input, body]: &[Form; 2], context: &[Value]) -> Attempt {
        let mut kept = Vec::new();
        for (key, value) in self.record("sift", input, context)?.iter() {
            let verdict = self.apply(body, [Some(value.clone()), Some(key.clone().into())], context)?;
            kept.extend(self.is_truthy(&verdict)?.then(|| (key.clone(), value.clone())));
        }
        if kept.is_empty() { Ok(None) } else { object_of(kept) }
    }
}
