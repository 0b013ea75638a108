# Sentences use hassil's templates: (either|or), [optional], <rule>, {name} and {new_name}.
language: en

# The robot's name, and then what Whisper makes of it.
robot_names: [iCub, i cub, eye cub, i cup, icup, i cob, i cobb, i cab, icab, icob, ikub, i club,
  i cube, icube, ice cub, a cub, robot]

# Skipped at the start and end of a sentence, around the robot's name too.
openers: [hey, hi, hello, ok, okay, so, well, now, and, look, please, oh, alright, all right, um, uh]
closers: [please, thanks, thank you, now, then]

expansion_rules:
  a: "(a|an|the|my|our|your|some|another)"
  this_is: "(this is|this one is|this one's|this here is|that is|that's|it is|it's|here is|here's|these are|those are)"
  it: "(this|that|it|this one|that one|this thing|this object)"
  ask: "(can|could|will|would) you [please]"
  all: "(everything [you know]|[it] all|all [of] [the|your] (objects|things))"

intents:
  teach:
    - "<this_is> (<a>|called [<a>]|named) {name}"
    - "(i am|i'm) (holding|showing you) <a> {name}"
    - "(let me show you|meet) <a> {name}"
    - "[we|i|you can] call <it> [<a>] {name}"
    - "(its|it's) name is {name}"
    - "(learn|remember) <it> as [<a>] {name}"
    - "(teach|learn) [<a>] {name}"
  # Taken as a lesson only for a known, listed or capitalised name, or "that's great" would be one.
  teach_bare: ["<this_is> {name}"]
  name: ["<a> {name}"]
  what:
    - "(what is|what's) <it> [called]"
    - "what (am i (holding|showing you)|are (these|those)|do i have [here|in my hand])"
    - "(what is|what's) (in my hand|the name of <it>|its name)"
    - "(do you know|[<ask>] tell me) what (<it> is|i am holding|i'm holding)"
    - "do you (know|recognize|recognise|remember) <it>"
    - "what do you (call <it>|think <it> is)"
  correct:
    - "(no|nope|wrong|actually|no actually|that's wrong) <this_is> [called] [<a>] {name}"
    - "[no] (i said|i meant|i mean) [<a>] {name}"
    - "correct [<a>] {name}"
  spell: ["[no] [<this_is>] (spelled|spelt|spell it|you spell it) {name}"]
  forget: ["[<ask>] (forget [about]|delete|erase) [<a>] {name}"]
  forget_all: ["[<ask>] (forget [about]|delete|erase) <all>"]
  rename:
    - "[<ask>] rename [<a>] {name} (to|as) [<a>] {new_name}"
    - "change the name of [<a>] {name} to [<a>] {new_name}"
  undo: ["undo [<it>]", "take <it> back", "scratch that", "(undo|forget) (<it>|the last (one|lesson))"]
  stop: ["(stop|cancel) [<it>|learning]", "never mind", "[that's] enough"]
  list:
    - "(what|which) [objects|things] do you know"
    - "what have you (learned|learnt)"
    - "(tell me|list) what you know"
    - "list [[the|your] objects]"
  see: ["what (do|can) you see", "tell me what you see", "(what is|what's) on the table"]
  where: ["(where is|where's|where are) [<a>] {name}", "[<ask>] find <a> {name}"]
  explore: ["[<ask>] explore [the table]", "(have|take) a look (around|at the table)"]
  "yes": ["(yes|yeah|yep) [do it|i am|i am sure|i'm sure]", "do it", "go ahead", "[that's] (right|correct)"]
  "no": ["(no|nope) [don't|it isn't|it's not]", "[no] [that's|that is] wrong", "don't", "skip [it]", "i don't know"]

# Tried against the sound of every short utterance.
short_commands: ["yes", "no", stop, undo, undo that, cancel, what is this]

# Tried against the sound in place of first words that resemble them.
command_openings: [Rename, Forget, Where is, This is, Here is, That's my, It's called, "No, it's",
  "No, this is", Undo]

# A name with one of these words is the rest of a sentence, not the name of a thing.
not_in_names: [i, you, he, she, we, they, it, me, is, are, was, were, be, been, am, has, have, had,
  do, does, did, will, would, could, should, not, "no", "yes", that, this, what, which, who, where,
  when, why, how, because, but, if, so, very, really, too, just, here, there, with, for, from, to,
  at, about, it's, that's, i'm, don't, thanks, thank, bye, hello, sorry, okay, idea, question, point,
  problem, pleasure, shame, pity, joke, lot, reason, way, example]

# Said alone, a name that starts with one of these is an order or a count.
quantities: [one, two, three, four, five, six, half, double, triple, more, "1", "2", "3"]

# A transcript that names one of these is preferred to one that sounds as good and does not.
things: >-
  adapter airplane album alarm anchor apple apricot apron avocado axe backpack badge bag bagel ball
  balloon banana bandage bar basket bat battery bead bean bear bed bee beer bell belt berry bicycle
  bike binder bird biscuit blanket blender block board boat bolt bone book boot bottle bow bowl box
  bracelet bread brick broccoli broom brush bucket bulb bunny bus butter button cabbage cable cake
  calculator calendar camera can candle candy cap car card carrot carton case cat cereal chain chair
  chalk charger cheese cherry chicken chip chips chocolate clamp clip clock cloth coat coconut coffee
  coin comb computer cone controller cookie cork corn cow cracker crayon cream crown cube cucumber cup
  cushion cylinder deodorant detergent dice dinosaur dish disk dog doll donut dragon drill drum duck
  egg elephant envelope eraser fan feather fish flag flashlight flask flower flute folder football
  fork frame frog funnel game garlic giraffe glass glasses glove glue grape grapes guitar gum hammer
  handle hanger hat headphones helmet hook horn horse house ink iron jacket jam jar juice jug kettle
  key keyboard keys kite kiwi knife ladle lamp laptop leaf lego lemon letter lettuce lid lighter lime
  lion lipstick lock magazine magnet mango map marble marker mask mat match medal melon microphone
  milk mirror monitor monkey motor mouse mug mushroom mustard nail napkin necklace needle newspaper
  notebook nut octopus oil onion orange owl paint pan panda paper pasta peach peanut pear pen pencil
  penguin pepper perfume phone photo picture pig pill pillow pin pineapple pipe pitcher pizza plane
  plant plate pliers plug plum pot potato printer pumpkin purse puzzle pyramid rabbit racket radio
  razor remote ribbon rice ring robot rock rocket rope ruler salt sandwich sauce saw scarf scissors
  screw screwdriver shampoo sheep shell ship shirt shoe shovel snake soap sock soda soup spatula
  speaker sphere sponge spoon spray sprayer spring stamp stapler star stick stone straw strawberry
  string sugar sunglasses switch syringe table tablet tape tea teapot teddy telephone thermometer
  ticket tie tiger tin tissue toaster tomato tool toothbrush toothpaste torch towel toy tractor train
  tray tree truck trumpet tube tuna turtle tweezers umbrella vase violin wallet watch water
  watermelon whale wheel whisk whistle wine wire wrench yogurt zebra

# None of these, whole or in part, may read as a command: the robot hears itself.
replies:
  show: "Show me the {name}, and turn it slowly."
  move: "Please move it a little."
  turn: "Please turn it, so that I see another side."
  learned: "Now I know the {name}."
  saw_nothing: "I did not see anything move, so I have not learned the {name}."
  saw_too_little: "I did not see enough of the {name}."
  cancelled: "I have not learned the {name}."
  interrupted: "I have not learned the {name}, because {cause}."
  unsure: "I may not have learned the {name}, because {cause}."
  restarted: "I was restarted, so I have not learned the {name}."
  busy: "I am still looking at the {name}."
  no_lesson: "I am not learning anything just now."
  known: "I recognise the {name}."
  unknown: "I don't know this one."
  see_nothing: "I don't see anything. Move it a little."
  ask_name: "Please tell me its name."
  corrected: "Sorry, I will say {name} from now on."
  nothing_to_correct: "I have nothing to correct."
  renamed: "The {name} has become the {new_name}."
  confirm_forget: "The {name} will be gone for good. Are you sure?"
  confirm_forget_all: "All that I know will be gone for good. Are you sure?"
  forgot: "I have forgotten the {name}."
  forgot_all: "I have forgotten all the objects."
  kept: "I will leave things as they are."
  never_heard: "I have not been shown any {name}."
  undid_lesson: "I have taken back the last lesson on the {name}."
  nothing_to_undo: "I have nothing to take back."
  know: "I know {names}."
  know_many: "I know {count} objects, such as {names}."
  know_nothing: "I don't know any objects yet."
  in_view: "I see the {name} in front of me."
  not_in_view: "I don't see the {name} just now."
  pleased: "I am glad."
  not_understood: "I did not understand that."
  recorded: "I have recorded the {name}."
  not_recorded: "I have not recorded the {name}."
  see: "I see {things}."
  one: "a {name}"
  one_vowel: "an {name}"
  several: "the {name} {count} times"
  one_unknown: "one thing I don't know"
  several_unknown: "{count} things I don't know"
  and: "{first} and {last}"
  looking_at: "I am looking at the {name}."
  on_table: "I see the {name} on the table."
  last_seen: "I last saw the {name} over there."
  ask_table: "I don't recognise the thing that I am looking at. Please tell me its name."
  explored: "I have no more questions about the table."
  no_table: "I don't see any things on a table."
