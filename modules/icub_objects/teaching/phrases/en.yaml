# Sentences use hassil's templates: (either|or), [optional], <rule> and {name}.
language: en

expansion_rules:
  a: "(a|an|the|my)"

intents:
  teach: ["(teach|learn|this is) [<a>] {name}"]
  what: ["what [is this]"]
  correct: ["(correct|no it's|no it is) [<a>] {name}"]
  undo: ["undo [that]"]
  rename: ["rename [<a>] {name} to [<a>] {new_name}"]
  forget: ["forget [<a>] {name}"]
  list: ["list", "what do you know"]
  stop: ["(cancel|stop)"]

replies:
  show: "Show me the {name}, and turn it slowly."
  move: "Please move it a little."
  turn: "Please turn it, so that I see another side."
  learned: "Now I know the {name}."
  saw_nothing: "I did not see anything move, so I have not learned the {name}."
  saw_too_little: "I did not see enough of the {name} to learn it."
  cancelled: "All right, I have not learned the {name}."
  busy: "I am still looking at the {name}."
  no_lesson: "I am not learning anything just now."
  known: "This is the {name}."
  unknown: "I don't know this one."
  see_nothing: "I don't see anything. Move it a little."
  corrected: "Sorry. Now I know that it is the {name}."
  nothing_to_correct: "Ask me what it is first, then correct me."
  renamed: "The {name} is now called {new_name}."
  forgot: "I have forgotten the {name}."
  undid_lesson: "I have taken back the last lesson on the {name}."
  nothing_to_undo: "There is nothing that I can undo."
  know: "I know these: {names}."
  know_nothing: "I don't know any objects yet."
  not_understood: "I did not understand that."
