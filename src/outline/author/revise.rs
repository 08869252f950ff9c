//! After a document is corrected, the model sees only the slides that the correction touches.

use std::collections::BTreeMap;

use super::{ask, parse, shown, vet};
use crate::error::Result;
use crate::outline::gate::{claims, facts};
use crate::outline::{Layout, Outline, Slide, prompts, trace};
use crate::services::chat::Chat;

/// `fates` gives each old paragraph's new wording, or `None` for one that is gone.
pub fn revise(
    previous: &Outline,
    fates: &BTreeMap<&str, Option<&str>>,
    chat: &Chat,
) -> Result<Outline> {
    let changes: Vec<_> = fates
        .iter()
        .map(|(&old, &new)| (old, new))
        .filter(|&(old, new)| new != Some(old))
        .collect();
    let slides = chat.each(&previous.slides, |slide| {
        let touching: Vec<_> =
            changes.iter().filter(|&&(old, new)| touches(slide, old, new)).collect();
        if touching.is_empty() {
            return Ok(Some(slide.clone()));
        }
        let passage = trace::passage(trace::paragraphs(slide).filter_map(|old| fates[old]));
        let frames = matches!(slide.layout, Some(Layout::Cover | Layout::Agenda | Layout::Summary));
        if passage.is_empty() && !slide.passage.is_empty() && !frames {
            return Ok(None);
        }
        let told = touching.iter().map(|(old, new)| {
            format!("原来是：{old}\n现在是：{}", new.unwrap_or("（这一段删掉了）"))
        });
        let prompt = prompts::fill(
            "revise",
            &[
                ("topic", &previous.title),
                ("slide", &shown(slide, true)),
                ("changes", &told.collect::<Vec<_>>().join("\n\n")),
            ],
        );
        ask(chat, &prompt, |answer| {
            let (image, accept) = (slide.image.clone(), slide.accept.clone());
            let revised = Slide { image, accept, passage: passage.clone(), ..parse(answer)? };
            if revised.script.is_empty() {
                return Err("缺少 script".into());
            }
            vet(&revised).map(|()| Some(revised))
        })
    })?;
    Ok(Outline { slides: slides.into_iter().flatten().collect(), ..previous.clone() })
}

/// A slide may also repeat a corrected figure without citing its paragraph, as summaries do.
fn touches(slide: &Slide, old: &str, new: Option<&str>) -> bool {
    let own: Vec<&str> = trace::paragraphs(slide).collect();
    let upheld: Vec<_> = own.iter().copied().chain(new).flat_map(facts::find).collect();
    let mut withdrawn = facts::find(old);
    withdrawn.retain(|fact| !upheld.iter().any(|other| other.same(fact)));
    own.contains(&old)
        || claims(slide).iter().any(|(fact, _)| withdrawn.iter().any(|w| w.same(fact)))
}
