//! Which options a quiz's answer names. The gate and the slide must agree on it.

use super::Quiz;

impl Quiz {
    /// Each option's letter, and its words without any letter that was typed before them.
    pub fn choices(&self) -> impl Iterator<Item = (char, &str)> {
        ('A'..='Z').zip(&self.options).map(|(letter, text)| (letter, words(letter, text)))
    }

    /// The letters of the right options, whether the answer gives those or an option's words.
    pub fn right_letters(&self) -> String {
        let answer = self.answer.trim();
        let typed: String =
            answer.to_ascii_uppercase().chars().filter(|c| !" ,，、和".contains(*c)).collect();
        let lettered = typed.chars().all(|c| self.choices().any(|(letter, _)| letter == c));
        let same = self.choices().find(|(letter, text)| *text == words(*letter, answer));
        // An option such as “CAD” or “DC” is a word, though each of its letters names an option.
        if lettered && (same.is_none() || typed.len() <= 1) {
            return typed;
        }
        // 断电 names 先断电, but 5A does not name 15A.
        let ends_so = |(_, text): &(char, &str)| {
            let before = text.strip_suffix(answer);
            before.is_some_and(|before| !before.ends_with(|c: char| c.is_ascii_digit()))
        };
        let ending = || self.choices().filter(ends_so).min_by_key(|(_, text)| text.len());
        same.or_else(ending).map(|(letter, _)| letter.into()).unwrap_or_default()
    }

    /// The answer as it is announced: its letters, or its words where there are no options.
    pub fn named_answer(&self) -> String {
        Some(self.right_letters())
            .filter(|letters| !letters.is_empty())
            .unwrap_or(self.answer.trim().into())
    }
}

fn words(letter: char, text: &str) -> &str {
    let rest = text.trim().strip_prefix(letter);
    rest.and_then(|rest| rest.strip_prefix(['.', '．', '、', ')', '）', '：', ':']))
        .unwrap_or(text)
        .trim()
}

#[test]
fn an_answer_names_options_by_letter_or_by_words() {
    let options = ["A. 15A", "先断电", "CAD", "25A"].map(String::from).to_vec();
    for (answer, letters) in
        [("a、c", "AC"), ("CAD", "C"), ("15A", "A"), ("断电", "B"), ("5A", ""), ("", ""), ("E", "")]
    {
        let quiz = Quiz { options: options.clone(), answer: answer.into(), ..Quiz::default() };
        assert_eq!(quiz.right_letters(), letters, "{answer}");
    }
}
