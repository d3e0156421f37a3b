# The closed word classes and word-order rules that expression matching uses, by language code.
# A language with no entry is matched by lemma and stem alone. In every language, [brackets] in a
# citation form are a slot.
#
# Every key is optional, and an unknown key is an error. A list of words is separated by spaces.
# A pattern is a regular expression. In the examples, capitals mark the word in question.
#
# lemmatizer
#     A module of language/morphology/. The default, `dictionary`, uses simplemma and Snowball.
# tagset
#     `claws` or `stts`: the tagger that gives each word's probable parts of speech.
# verb_position
#     `first` or `last`: where a citation form has its verb, the one word that may change position.
# has_agreement
#     Whether articles and adjectives inflect with their noun: DEN ROTEN Faden.
# has_capitalized_nouns
#     Whether every noun has a capital, so that a capital is evidence of a noun and not of a name.
# has_case_marking
#     Whether an article after a preposition must keep its form: auf DER Hand, auf DIE Hand.
# has_fixed_bare_nouns
#     Whether an article added to a verb's noun usually makes another phrase: prendre LA place.
# has_fixed_word_order
#     Whether an expression without variation has its words in the cited order. The search is faster,
#     and a table row's verb may not be far from its other words.
# has_free_word_order
#     Whether the verb and its clitics may be on either side of the other words, also when cited.
# has_movable_phrases
#     Whether a prepositional phrase may precede the verb's object: avere IN MANO il mestolo.
# has_prenominal_modifiers
#     Whether a noun's modifiers precede it, so that a following noun is the head: in the red COAT.
# has_spaced_tokens
#     Whether two tokens of a CoNLL-U file are separate words even if it gives no space between them.
# has_traditional_characters
#     Whether traditional Chinese characters are spellings of the simplified ones.
# has_unambiguous_passive
#     Whether an auxiliary and a participle are a passive even if no word has moved: he WAS TAKEN to
#     task. In French they may be a perfect.
# has_verb_bracket
#     Whether a finite verb may be far before its complements: er BISS gestern endlich ins Gras.
# has_zero_derivation
#     Whether many verbs are also nouns, so that the rules of matching/english.py apply.
# infinitive_pattern
#     Matches a verb in its citation form.
# infinitive_marker
#     A word that may precede a cited verb and is not part of the expression: TO spill the beans.
# marker_initial_expressions
#     The expressions of which the marker is a part, listed without it: to BE HONEST.
# object_slots
#     Placeholders for a noun phrase: take SOMEONE to task.
# possessor_slots
#     Placeholders for a possessor: pull SOMEONE'S leg.
# slot_phrase_pattern
#     Matches an object slot of several words: EINER SACHE Rechnung tragen.
# slot_suffixes
#     Endings, one of which each object slot and possessor slot has: кого-ЛИБО.
# pronominal_adverb_prefixes
#     Prefixes of a preposition that fill its slot: DAvon, for `von etwas`.
# reflexive_placeholder
#     The lemma of all reflexive pronouns, any of which matches it exactly.
# genitive_suffix
#     The suffix of a possessor, after an apostrophe: the mayor'S leg.
# genitive_prepositions
#     Prepositions that attach a phrase to a noun and not to the verb.
# possessor_intensifiers
#     Words that are part of a possessor: his OWN medicine.
# possessives
#     Possessive determiners. They are placeholders in an expression with a verb (hold YOUR tongue),
#     and ordinary words in others (MY bad).
# abbreviations
#     The full form of each placeholder that dictionaries abbreviate.
# articles
#     Articles, which a match may replace or omit.
# article_paradigms
#     Lists of the forms of one article, which are not a variation.
# indefinite_articles
#     Articles that a plural omits, and that cannot stand for a possessor.
# negative_articles
#     Determiners that negation adds: KEIN Schwein haben, pas DE lapin.
# contracted_prepositions
#     Each contraction of a preposition and an article, and its two words: INS Gras.
# clitics
#     Words that are cited before the verb and may occur anywhere near it: SE rendre compte.
# enclitic_pattern
#     Matches the clitics that are written as a suffix of the verb: darSE cuenta. Its group
#     `reflexive` matches those with which the dictionary lists infinitives.
# light_words
#     Negations and particles that interrupt a verb's expression at little cost: il n'a PAS peur.
# particles
#     Separable verb prefixes: gibt den Löffel AB.
# phrasal_particles
#     Words that may follow a verb's object, although they are usually prepositions: throw it IN.
# passive_auxiliaries
#     The lemmas of the auxiliaries that form the passive.
# participle_pattern
#     Matches a past participle, in languages where word order does not identify it.
# auxiliaries
#     Auxiliaries and clitics that are removed from an annotated span: S'EST fracturé.
# contractions
#     The contracted forms that follow an apostrophe: she'LL.
# negated_stems
#     The full form of each word before the contraction of `not`: WON't. Elsewhere it is another word.
# fused_words
#     Two words that are written as one, with their full forms: CANNOT.
# spelling_variants
#     Other spellings of a word, which are not a variation.
# spelling_variant_suffixes
#     Suffixes before which `spelling_variants` apply too: colourS.
# letter_variants
#     Letters outside ASCII that may be written as another letter in any word.
# plural_suffixes
#     Suffixes of regular plurals.
# case_suffixes
#     Suffixes that a cited noun may add anywhere: im FallE.
# lemma_annotation_pattern
#     Matches a note that the dictionary and corpora append to a lemma: изразя-(СЕ).
# verb_rules
#     For each pattern, the replacement that turns a form or its lemma into a verb that the
#     dictionary does not give for it: aPERTO, aPRIRE.
# verb_endings
#     Suffixes that turn a stem into a form that the lemmatizer recognizes as a verb.
# impossible_verb_endings
#     For the suffix of an infinitive, an ending that its stem has only in other words: voltE.
# forms_by_lemma
#     Forms that the lemmatizer assigns to another lemma.
# substitutes
#     Words that may replace a cited word, but which that word may not replace: NEVER give a damn.
# words_by_pos
#     Parts of speech, for words that no tagger covers or that it mistags.
en:
  lemmatizer: english
  tagset: claws
  verb_position: first
  has_zero_derivation: true
  has_fixed_word_order: true
  has_prenominal_modifiers: true
  has_unambiguous_passive: true
  infinitive_marker: to
  marker_initial_expressions:
    - be honest
    - be fair
    - be sure
    - be named later
    - begin with
    - die for
    - do with
    - say nothing of
    - say the least
    - speak of
    - start with
    - tell the truth
    - cut a long story short
    - top it all
  object_slots: someone somebody something
  possessor_slots: someone's somebody's something's one's your
  possessives: my your his her its our their thy
  abbreviations: {sb: someone, sth: something, smb: someone, smth: something, sb's: someone's, sth's: something's}
  reflexive_placeholder: oneself
  genitive_suffix: s
  genitive_prepositions: of
  possessor_intensifiers: own
  articles: a an the
  article_paradigms: [a an]
  indefinite_articles: a an
  clitics: not never
  passive_auxiliaries: be get
  phrasal_particles: in on
  contractions: s t re ve d m ll
  negated_stems: {
    ain: is, aren: are, couldn: could, didn: did, doesn: does, don: do, hadn: had,
    hasn: has, haven: have, isn: is, mustn: must, needn: need, shan: shall, shouldn: should,
    wasn: was, weren: were, won: will, wouldn: would}
  fused_words: {cannot: [can, not]}
  spelling_variants: {
    armour: armor, behaviour: behavior, centre: center, colour: color, defence: defense,
    favour: favor, flavour: flavor, grey: gray, harbour: harbor, honour: honor, humour: humor,
    kerb: curb, labour: labor, licence: license, mould: mold, neighbour: neighbor, odour: odor,
    offence: offense, plough: plow, pyjama: pajama, rumour: rumor, theatre: theater}
  spelling_variant_suffixes: s ed ing
  plural_suffixes: s
  forms_by_lemma:
    among: amongst
    be: "'s 'm 're"
    have: "'ve 'd"
    "on": upon
    toward: towards
    oneself: myself yourself himself herself itself ourselves yourselves themselves
    will: "'ll"
    you: i he she we they one
    me: you him her us them
  substitutes: {not: never}
  words_by_pos:
    ADV: monday tuesday wednesday thursday friday saturday sunday
    AUX: cannot
    DET: no every
    PROPN: god
de:
  lemmatizer: german
  tagset: stts
  verb_position: last
  has_agreement: true
  has_capitalized_nouns: true
  has_case_marking: true
  has_fixed_bare_nouns: true
  has_verb_bracket: true
  infinitive_pattern: \p{Ll}+n
  object_slots: jemand jemanden jemandem jd jdm jdn jmd jmdm jmdn jem jm jn j-m j-n etwas etw
  slot_phrase_pattern: \beiner Sache\b(?= )
  possessor_slots: jemandes jemands jds jmds
  pronominal_adverb_prefixes: da dar dr wo wor hier
  reflexive_placeholder: sich
  possessor_intensifiers: eigene eigenen eigenem eigener eigenes
  possessives: >-
    sein seine seinen seinem seiner seines mein meine meinen meinem meiner meines dein deine deinen
    deinem deiner deines ihr ihre ihren ihrem ihrer ihres unser unsere unseren unserem unserer
    unseres euer eure euren eurem eurer eures
  articles: der die das den dem des ein eine einen einem einer eines kein keine keinen keinem keiner
  article_paradigms:
    - der die das den dem des
    - ein eine einen einem einer eines
    - kein keine keinen keinem keiner
  negative_articles: kein keine keinen keinem keiner
  contracted_prepositions: {
    am: an dem, ans: an das, aufs: auf das, beim: bei dem, durchs: durch das, fürs: für das,
    hinterm: hinter dem, hinters: hinter das, im: in dem, ins: in das, überm: über dem,
    übern: über den, übers: über das, ums: um das, unterm: unter dem, untern: unter den,
    unters: unter das, vom: von dem, vorm: vor dem, vors: vor das, zum: zu dem, zur: zu der}
  clitics: sich es
  particles: >-
    ab an auf aus auseinander bei bereit da dahin daneben dar davon dazu dran drauf durch ein entgegen
    fern fest fort frei gegenüber heim her herab heran herauf heraus herbei herein herum herunter
    hervor hin hinauf hinaus hinein hinterher hinunter hinweg hoch los mit nach nieder raus rein rum
    runter stand statt teil über überein um umher unter voll vor voran voraus vorbei vorüber wahr
    weg weiter wieder zu zurecht zurück zusammen
  passive_auxiliaries: werden
  case_suffixes: e n en s es
  forms_by_lemma:
    sich: mich mir dich dir uns euch
nl:
  verb_position: last
  has_verb_bracket: true
  infinitive_pattern: \p{Ll}+n
  object_slots: iemand iets
  possessor_slots: iemands
  pronominal_adverb_prefixes: er daar hier waar
  possessives: zijn mijn jouw je haar ons onze hun
  articles: de het een geen
  clitics: zich
  particles: aan af bij door in mee na neer om op over terug toe uit voor weg
  passive_auxiliaries: worden
  participle_pattern: \w*ge\w+(t|d|en)|(be|ont|ver)\w+(t|d|en)
  plural_suffixes: s
  verb_endings: en
  forms_by_lemma:
    zich: me mij je ons
  words_by_pos:
    ADP: aan bij door in met naar om onder op over tegen tot uit van voor
    CONJ: en of maar omdat
fr:
  verb_position: first
  has_agreement: true
  has_fixed_bare_nouns: true
  has_movable_phrases: true
  infinitive_pattern: \w+(er|ir|ïr|re)
  reflexive_placeholder: se
  genitive_prepositions: de d
  object_slots: quelqu'un qqn qqch qn qch
  possessives: son sa ses mon ma mes ton ta tes notre nos votre vos leur leurs
  articles: le la les l un une des
  article_paradigms: [le la les l, un une]
  negative_articles: de
  contracted_prepositions: {au: à le, aux: à les, du: de le}
  clitics: se s ne n pas plus jamais en y il
  light_words: pas plus jamais guère donc très t il elle on ils elles vous tu
  passive_auxiliaries: être
  auxiliaries: >-
    ai as a avons avez ont avais avait avions aviez avaient eus eut eût eûmes eurent aurai auras
    aura aurons aurez auront aurais aurait aurions auriez auraient aie aies ait ayons ayez aient
    avoir ayant eu suis es est sommes êtes sont étais était étions étiez étaient fus fut fût fûmes
    furent serai seras sera serons serez seront serais serait serions seriez seraient sois soit
    soyons soyez soient être étant été me m te t se s nous vous en
  spelling_variants: {d: de, n: ne, qu: que, jusqu: jusque}
  letter_variants: {œ: oe}
  plural_suffixes: s x
  verb_rules: {
    '(?<=ouv|off|ouff)ert(e?s?)$': rir, '^mort(e?s?)$': mourir, '^né(e?s?)$': naître,
    '(?<=mord|perd|end|ond|batt|romp)u(e?s?)$': re, '(?<=cour|ten|ven)u(e?s?)$': ir,
    '(?<=ui|di|cri|^li|^ri)t(e?s?)$': re, '(?<=ai|ei|oi)nt(e?s?)$': ndre, 'mise?s?$': mettre,
    'prise?s?$': prendre, 'çu(e?s?)$': cevoir, '^(vu(e?s?)|vit|vis)$': voir, '^lu(t|e?s?)$': lire,
    '^bu(t|e?s?)$': boire, '^cru(t|e?s?)$': croire, '^suis$': suivre}
  substitutes: {de: des}
  verb_endings: e es er ent
  impossible_verb_endings: {er: '', nir: n}
  forms_by_lemma:
    avoir: a as eu
    être: été est suis sommes
    le: l
    se: s me m te t nous vous
  words_by_pos:
    ADP: à de d du au aux en dans sur sous pour par avec sans chez vers entre contre depuis après avant
    ADV: >-
      ne n pas plus jamais guère rien bien mal déjà encore toujours souvent aussi donc alors enfin
      très trop peu vite même ainsi pourtant ensuite parfois beaucoup assez tout tous t
    CONJ: et ou mais ni car quand si comme lorsque où
    DET: ce cet cette ces aucun aucune quelques plusieurs chaque toute toutes
    PRON: je j tu il elle on nous vous ils elles me m te se s y lui qui que qu dont
pt:
  verb_position: first
  has_agreement: true
  has_movable_phrases: true
  infinitive_pattern: \w*(ar|er|ir|ôr|por)
  object_slots: alguém algo
  reflexive_placeholder: se
  genitive_prepositions: de
  possessives: seu sua seus suas meu minha meus minhas teu tua nosso nossa
  articles: o a os as um uma
  article_paradigms: [o a os as, um uma]
  contracted_prepositions: {
    ao: a o, aos: a os, à: a a, às: a as, do: de o, da: de a, dos: de os, das: de as, "no": em o,
    na: em a, nas: em as, num: em um, numa: em uma, pelo: por o, pela: por a, pelos: por os,
    pelas: por as}
  clitics: se não
  passive_auxiliaries: ser
  plural_suffixes: s es
  verb_rules: {
    'bert[oa]s?$': brir, 'post[oa]s?$': por, '^post[oa]s?$': pôr, 'feit[oa]s?$': fazer,
    'scrit[oa]s?$': screver, 'vist[oa]s?$': ver, '^mort[oa]s?$': morrer}
  verb_endings: o ar
  forms_by_lemma:
    ir: fui foi fomos foram fosse fossem for forem
    se: me te nos vos
  substitutes: {em: nos}
  words_by_pos:
    ADP: de em por para com sem sobre
    ADV: não mais já ainda sempre muito bem também nunca logo
    CONJ: e ou mas porque quando
    PRON: que me te se lhe lhes
es:
  verb_position: first
  has_agreement: true
  has_fixed_bare_nouns: true
  has_movable_phrases: true
  infinitive_pattern: \w*(ar|er|ir|ír)
  object_slots: alguien algo
  reflexive_placeholder: se
  genitive_prepositions: de
  possessives: su sus mi mis tu tus nuestro nuestra nuestros nuestras vuestro vuestra
  articles: el la los las un una
  article_paradigms: [el la los las, un una]
  contracted_prepositions: {al: a el, del: de el}
  clitics: se no
  light_words: muy más ya
  enclitic_pattern: (?:(?<reflexive>se)|me|te|nos|os|les?)?(?:l[oa]s?|les?)?$
  passive_auxiliaries: ser
  auxiliaries: >-
    he has ha hemos habéis han había habías habíamos habían habrá habrán habría habrían haya hayan
    hubo hubiera hubieran hubiese haber es son era eran fue fueron será serán sido ser está están
    estaba estaban
  plural_suffixes: s es
  verb_rules: {
    'biert[oa]s?$': brir, 'puest[oa]s?$': poner, 'hech[oa]s?$': hacer, 'dich[oa]s?$': decir,
    'scrit[oa]s?$': scribir, 'vist[oa]s?$': ver, 'muert[oa]s?$': morir, 'rot[oa]s?$': romper,
    'uelt[oa]s?$': olver, 'vino$': venir, '^pon$': poner, '^haz$': hacer, '^ten$': tener,
    'ue(?<rest>[^aeiou]+)[oae]s?$': 'o\g<rest>ar', 'ie(?<rest>[^aeiou]+)[oae]s?$': 'e\g<rest>ar'}
  verb_endings: o ar
  forms_by_lemma:
    dar: di diste dimos dé des demos den
    decir: di
    ir: fui fuiste fue fuimos fueron fuera fueran vaya vayas vayan ve vete
    se: me te nos os
  words_by_pos:
    ADP: a de en por para con sin sobre entre desde hasta contra hacia
    ADV: no más ya aún todavía siempre muy mucho bien también nunca tampoco casi
    CONJ: y e o pero porque cuando
    DET: este esta estos estas ese esa esos esas todo toda todos todas ningún ninguna cada
    PRON: que me te se nos os le les lo
ca:
  verb_position: first
  has_agreement: true
  has_movable_phrases: true
  infinitive_pattern: \w*(ar|er|ir|ïr|re|dur)
  object_slots: algú quelcom
  reflexive_placeholder: se
  genitive_prepositions: de d
  articles: el la l els les un una
  article_paradigms: [el la l els les, un una]
  contracted_prepositions: {
    al: a el, als: a els, del: de el, dels: de els, pel: per el, pels: per els}
  clitics: se es s hi li no
  light_words: pas mai
  passive_auxiliaries: ser
  auxiliaries: he has ha hem heu han havia havien hagi hauria vaig vas va vam vau van
  spelling_variants: {d: de}
  plural_suffixes: s
  verb_endings: ar
  forms_by_lemma:
    se: es s em me m et te t ens nos us vos
  words_by_pos:
    ADP: a de d en per amb sense sobre entre fins contra
    ADV: no més ja encara sempre molt bé també mai pas tampoc
    CONJ: i o però perquè quan
    PRON: que em et es se s ens us li hi ho
it:
  verb_position: first
  has_agreement: true
  has_movable_phrases: true
  has_spaced_tokens: true
  infinitive_pattern: \w+(are|ere|ire|rre|ar|er|ir|or|ur)
  object_slots: qualcuno qualcosa qcn qcs qlcu qlco
  reflexive_placeholder: si
  genitive_prepositions: di d
  articles: il lo la l i gli le un uno una
  article_paradigms: [il lo la l i gli le, un uno una]
  contracted_prepositions: {
    al: a il, allo: a lo, alla: a la, all: a l, ai: a i, agli: a gli, alle: a le,
    del: di il, dello: di lo, della: di la, dell: di l, dei: di i, degli: di gli, delle: di le,
    dal: da il, dallo: da lo, dalla: da la, dall: da l, dalle: da le, col: con il, coi: con i,
    nel: in il, nello: in lo, nella: in la, nell: in l, nei: in i, negli: in gli, nelle: in le,
    sul: su il, sullo: su lo, sulla: su la, sull: su l, sui: su i, sugli: su gli, sulle: su le}
  clitics: si mi ti vi m t s non ci ne
  light_words: più mai mica
  enclitic_pattern: (?:(?<reflexive>si|ci|[sc]e(?:l[oaie]|ne))|mi|ti|vi|gli|ne|l[oaie]|(?:[mtv]|gli)e(?:l[oaie]|ne))$
  passive_auxiliaries: essere venire
  auxiliaries: >-
    ho hai ha abbiamo avete hanno avevo aveva avevano avrà avrebbe abbia sono sei è siamo siete era
    erano sarà sarebbe sia stato stata stati
  spelling_variants: {ad: a, d: di, ed: e}
  verb_rules: {
    'pert[oaie]$': prire, 'ffert[oaie]$': ffrire, 'dett[oaie]$': dire, 'mort[oaie]$': morire,
    'pers[oaie]$': perdere, 'cors[oaie]$': correre, 'mors[oaie]$': mordere, 'post[oaie]$': porre,
    '(?<=ma|chie)st[oaie]$': dere, 'vist[oaie]$': vedere, 'rimast[oaie]$': rimanere,
    'spost[oaie]$': spondere, 'scost[oaie]$': scondere, '(?<=[aeiu])s[oaie]$': dere,
    'es[oaie]$': endere, '(?<=[nlr])t[oaie]$': gere, '(?<=[eoc])lt[oaie]$': gliere,
    'vint[oaie]$': vincere, 'spent[oaie]$': spegnere, 'scritt[oaie]$': scrivere,
    'strett[oaie]$': stringere, '(?<=le|re|fri|stru)tt[oaie]$': ggere, 'dott[oaie]$': durre,
    'moss[oaie]$': muovere, 'mess[oaie]$': mettere, 'tratt[oaie]$': trarre,
    'ut[oaie]$': ere, '(?<=[ai])t[oaie]$': re}
  verb_endings: o ere are
  impossible_verb_endings: {are: e}
  forms_by_lemma:
    dare: dai dagli dammi dacci
    ci: ce c
    mi: me m
    si: se s
    ti: te t
    vi: ve
    stare: stato stata stati
  substitutes: {da: dai dagli, si: mi ti ci vi me te ce ve m t c}
  words_by_pos:
    ADP: a ad di d da in con su per tra fra dai dagli
    ADV: >-
      non più già ancora sempre mai molto bene anche subito poi proprio solo pure davvero troppo
      tanto poco po spesso ormai mica quindi così
    CONJ: e ed o ma perché quando
    DET: questo questa questi queste quel quella quei tutto tutta tutti tutte nessun nessuna ogni
    PRON: che mi ti si ci vi ne
bg:
  verb_position: first
  has_free_word_order: true
  infinitive_pattern: \w{2,}[аям]|съм|ям
  object_slots: някого някому някой нещо нкг нщ
  reflexive_placeholder: се
  clitics: се си не
  light_words: ли се си
  auxiliaries: съм е сме сте са бях беше бе бяха бил била били бъде бъдат ще
  lemma_annotation_pattern: -\(?с[еи]\b\)?
  # Gerunds and participles.
  verb_rules: {
    '(?<=[ая])(йки|щ([аио]|ия|ият|ата|ото|ите)?|н[аио]?)$': м, '(?<=на)т[аио]?$': '',
    '(ен[аио]?|ейки|и)$': я}
  forms_by_lemma:
    свой: си
  words_by_pos:
    ADP: в във на с със за от до по към при пред под над без през след
    ADV: не вече още също много само
    CONJ: и или но а че защото
    PRON: се си ми ти му й ни ви им ме те го я ги
ru:
  verb_position: first
  has_free_word_order: true
  has_movable_phrases: true
  infinitive_pattern: \w+(ть|ти|чь)(ся|сь)?
  object_slots: кто кого кому кем ком что чего чему чем чём где куда
  possessor_slots: чей чья чье чьё чьи чью чьего чьей чьих чьем чьём чьему чьим чьими
  slot_suffixes: -л -либо -н -нибудь -то
  clitics: не
  light_words: же бы ли не
  letter_variants: {ё: е}
  # The other aspect of a verb.
  verb_rules: {
    '^(по|с)(?=\w{3,}ть(ся)?$)': '', '^(?=\w+ть(ся)?$)': по, '(?<=[аи])ть(?=(ся)?$)': вать,
    '[иы]?вать(?=(ся)?$)': ть, '[иы]вать(?=(ся)?$)': ать, '(?<=[еиы])вать(?=(ся)?$)': ть,
    'стить(?=(ся)?$)': скать, 'скать(?=(ся)?$)': стить, 'нуть(?=(ся)?$)': ать,
    'вести$': водить, 'водить$': вести, '(?<=\w)йти$': ходить, 'ходить$': йти}
  words_by_pos:
    ADP: в во на с со за из от до по к ко у о об под над без через при для между
    ADV: не же бы ли уже еще ещё даже тоже просто опять снова
    CONJ: и или но а если чтобы
    PRON: я ты он она мы вы они мне тебе ему ей нам вам им себе меня тебя его ее нас вас их себя
tr:
  lemmatizer: turkish
  verb_position: last
  has_free_word_order: true
  infinitive_pattern: \w+m[ae]k
  object_slots: biri birini birine birinden biriyle
  possessor_slots: birinin
  light_words: mı mi mu mü da de bile
  letter_variants: {â: a, î: i, û: u}
  # The dictionary's lemma of a verb is its stem.
  verb_rules: {'(?<=[aıou][^aeıioöuü]*)$': mak, '(?<=[eiöü][^aeıioöuü]*)$': mek}
  words_by_pos:
    ADV: da de bile daha hiç çok hep
    AUX: mı mi mu mü
    CONJ: ve ama fakat çünkü veya
he:
  lemmatizer: hebrew
  object_slots: מישהו משהו למישהו
  infinitive_pattern: \w{2,}
  words_by_pos:
    ADP: על את עם אל בין של מן תחת
ja:
  verb_position: last
  infinitive_pattern: \p{Hiragana}
  words_by_pos:
    ADP: を が に は も で と へ
  forms_by_lemma:
    す: し さ せ
zh:
  has_traditional_characters: true
  words_by_pos:
    AUX: 了 过 過 着 著
