use std::collections::BTreeMap;

use steplab::value::Value;
use yew::prelude::*;

use crate::context::use_document;
use crate::document::DocumentAction;
use crate::widgets::text_field;

#[derive(PartialEq, Properties)]
pub struct PlaceholderFormProps {
    pub names: Vec<String>,
    /// Of the button.
    pub label: &'static str,
    pub on_filled: Callback<()>,
}

/// Asks for the values of placeholders, by name. They are text, as in CloudFormation; an empty one is left unfilled.
#[component]
pub fn PlaceholderForm(props: &PlaceholderFormProps) -> Html {
    let document = use_document();
    let typed = use_state(BTreeMap::<String, String>::new);
    let field = |name: &String| {
        let given = document.project.source.substitutions.get(name).map(Value::to_bare_text);
        let (typed, key) = (typed.clone(), name.clone());
        let value = typed.get(name).cloned().or(given).unwrap_or_default();
        text_field(
            name.clone(),
            value,
            Callback::from(move |text| {
                let mut changed = (*typed).clone();
                changed.insert(key.clone(), text);
                typed.set(changed);
            }),
        )
    };
    let fields: Html = props.names.iter().map(field).collect();
    let on_filled = props.on_filled.clone();
    let onsubmit = move |event: SubmitEvent| {
        event.prevent_default();
        let typed = (*typed).clone();
        document.dispatch(DocumentAction::edit(|project| {
            for (name, text) in typed {
                match text.as_str() {
                    "" => project.source.substitutions.remove(&name),
                    text => project.source.substitutions.insert(name, Value::from(text)),
                };
            }
        }));
        on_filled.emit(());
    };
    html! {
        <form class="stack" {onsubmit}>
            {fields}<div class="row end"><button class="button primary">{props.label}</button></div>
        </form>
    }
}
