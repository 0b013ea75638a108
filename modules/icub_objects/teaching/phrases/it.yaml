# The keys are explained in en.yaml.
language: it
robot_names: [iCub, i cub, aicab, ai cab, aicub, icab, i cab, ai cub, robot]
openers: [ehi, ciao, ok, allora, ora, adesso, e, guarda, per favore, bene]
closers: [per favore, per piacere, grazie, adesso]

expansion_rules:
  un: "(un |uno |una |un'|il |lo |la |l'|i |gli |le |(il mio|la mia|il tuo|la tua|i miei|le mie) )"
  questo: "(questo|questa|quello|quella)"
  questo_e: "([<questo>] è|(questi|queste) sono|ecco)"
  cosa: "([che] (cos'è|cosa è)|che è)"

intents:
  teach:
    - "<questo_e> <un>{name}"
    - "[<questo>] si chiama {name}"
    - "(ti mostro|ho in mano|impara) [<un>]{name}"
  teach_bare: ["<questo_e> {name}"]
  name: ["<un>{name}"]
  what:
    - "<cosa> [<questo>]"
    - "[che] cosa ho in mano"
    - "come si chiama [<questo>]"
    - "(sai|dimmi) <cosa> [<questo>]"
    - "(conosci|riconosci) <questo>"
  correct:
    - "(no|sbagliato) (<questo_e>|si chiama) [<un>]{name}"
    - "[no] (ho detto|intendevo) [<un>]{name}"
  spell: ["[no] si scrive {name}"]
  forget: ["(dimentica|cancella) [<un>]{name}"]
  forget_all: ["(dimentica|cancella) (tutto|tutti gli oggetti)"]
  rename: ["rinomina [<un>]{name} (in|come) {new_name}"]
  undo: ["annulla [l'ultima lezione]", "torna indietro"]
  stop: ["(stop|basta|fermati|ferma|lascia stare)"]
  list: ["([che] cosa|(quali|che) oggetti) conosci", "[che] cosa hai imparato"]
  see: ["[che] cosa vedi", "[che] cosa c'è sul tavolo"]
  where: ["(dov'è|dove è|dove sono|trova) [<un>]{name}"]
  explore: ["esplora [il tavolo]", "guardati intorno"]
  "yes": ["(sì|si|certo|esatto|giusto|confermo)"]
  "no": ["(no|sbagliato)"]

short_commands: [sì, "no", basta, annulla]

command_openings: [Rinomina, Dimentica, Dov'è, Questo è, Questa è, Si chiama, "No, è"]

not_in_names: [io, tu, noi, voi, è, sono, era, ho, ha, hai, non, "no", sì, che, chi, cosa, dove, come,
  quando, perché, ma, se, molto, qui, questo, questa, con, grazie, ciao, idea, domanda, problema]

quantities: [due, tre, quattro, cinque, sei, mezzo]

things: >-
  arancia astuccio banana barattolo bicchiere borsa bottiglia cacciavite cappello carota cavo chiave
  chiavi coltello cubo cucchiaio forbici forchetta giocattolo guanto lattina libro limone macchina
  martello matita mela mouse occhiali orologio orsetto palla pane penna pera pettine piatto pomodoro
  portafoglio quaderno sapone scarpa scatola spazzola spazzolino spugna tazza telecomando telefono uovo

replies:
  show: "Mostrami {name}, girando piano."
  move: "Muovilo un poco, per favore."
  turn: "Giralo, così vedo un altro lato."
  learned: "Ora conosco {name}."
  saw_nothing: "Non ho visto muoversi niente, quindi non ho imparato {name}."
  saw_too_little: "Ho visto {name} troppo poco."
  cancelled: "Non ho imparato {name}."
  interrupted: "Non ho imparato {name}, per un guasto: {cause}."
  unsure: "Forse non ho imparato {name}, per un guasto: {cause}."
  restarted: "Dopo un riavvio, non ho imparato {name}."
  busy: "Sto ancora guardando {name}."
  no_lesson: "Non sto imparando niente."
  known: "Io riconosco {name}."
  unknown: "Questo non lo conosco."
  see_nothing: "Non vedo niente. Muovilo un poco."
  ask_name: "Dimmi il suo nome."
  corrected: "Scusa, da ora dirò {name}."
  nothing_to_correct: "Non ho niente da correggere."
  renamed: "Invece di {name} dirò {new_name}."
  confirm_forget: "Perderò {name} per sempre. Ne sei proprio sicuro?"
  confirm_forget_all: "Perderò tutto per sempre. Ne sei proprio sicuro?"
  forgot: "Ho dimenticato {name}."
  forgot_all: "Ho dimenticato tutti gli oggetti."
  kept: "Non cambio niente."
  never_heard: "Non mi hai mai mostrato {name}."
  undid_lesson: "Ho tolto l'ultima lezione su {name}."
  nothing_to_undo: "Non ho niente da annullare."
  know: "Io conosco {names}."
  know_many: "Conosco {count} oggetti, per esempio {names}."
  know_nothing: "Non conosco ancora nessun oggetto."
  in_view: "Vedo {name} davanti a me."
  not_in_view: "Adesso non vedo {name}."
  pleased: "Ne sono contento."
  not_understood: "Non ho capito."
  recorded: "Ho registrato {name}."
  not_recorded: "Non ho registrato {name}."
  see: "Io vedo {things}."
  one: "{name}"
  one_vowel: "{name}"
  several: "{name} {count} volte"
  one_unknown: "una cosa che non conosco"
  several_unknown: "{count} cose che non conosco"
  and: "{first} e {last}"
  looking_at: "Sto guardando {name}."
  on_table: "Vedo {name} sul tavolo."
  last_seen: "Ho visto {name} laggiù."
  ask_table: "Non riconosco la cosa che sto guardando. Dimmi il suo nome."
  explored: "Non ho altre domande sul tavolo."
  no_table: "Non vedo niente su un tavolo."
