# Written from the classes of settings by `make generated`.
additionalProperties: false
description: The configuration of idiomscope.
properties:
  datasets:
    default: {}
    description: Additions to the registry of data sets.
    patternProperties:
      ^\w[\w.-]*$:
        $ref: '#/$defs/Dataset'
    propertyNames:
      maxLength: 80
    title: Datasets
    type: object
  corpora:
    patternProperties:
      ^\w[\w.-]*$:
        $ref: '#/$defs/Corpus'
    propertyNames:
      maxLength: 80
    title: Corpora
    type: object
  models:
    default: {}
    patternProperties:
      ^\w[\w.-]*$:
        $ref: '#/$defs/Model'
    propertyNames:
      maxLength: 80
    title: Models
    type: object
  studies:
    items:
      $ref: '#/$defs/Study'
    minItems: 1
    title: Studies
    type: array
  statistics:
    $ref: '#/$defs/Statistics'
    default:
      confidence: 0.95
      correction: holm
      min_group: 5
      folds: 5
      seed: 0
  figures:
    $ref: '#/$defs/Figures'
    default:
      width: 3.3
      font_size: 8.0
      dpi: 300
      palette: colorblind
  report:
    $ref: '#/$defs/Report'
    default:
      max_words: 100000
  compute:
    $ref: '#/$defs/Compute'
    default:
      shards: 1
      threads: 16
      device: auto
      batch_tokens: null
      cpu_partition: null
      gpu_partition: null
required:
- corpora
- studies
title: Config
type: object
$defs:
  AdapterSettings:
    additionalProperties: false
    description: Low-rank fine-tuning (LoRA) of a classifier's checkpoint.
    properties:
      rank:
        default: 8
        description: The rank of each linear layer's update.
        exclusiveMinimum: 0
        title: Rank
        type: integer
      layers:
        default: 6
        description: The maximum number of layers to fine-tune, counting down from the classifier's `layer`.
        exclusiveMinimum: 0
        title: Layers
        type: integer
      epochs:
        default: 3
        description: The number of passes over a sample with equally many idiomatic and other uses.
        exclusiveMinimum: 0
        title: Epochs
        type: integer
      learning_rate:
        default: 0.001
        description: The peak learning rate.
        exclusiveMinimum: 0
        maximum: 1
        title: Learning Rate
        type: number
      holdout:
        default: 0.2
        description: The fraction of the expressions that is kept for calibration and for measuring accuracy.
        exclusiveMinimum: 0
        maximum: 0.5
        title: Holdout
        type: number
    title: AdapterSettings
    type: object
  Answers:
    additionalProperties: false
    description: The answer that stands for each label.
    properties:
      idiomatic:
        minLength: 1
        title: Idiomatic
        type: string
      literal:
        minLength: 1
        title: Literal
        type: string
    required:
    - idiomatic
    - literal
    title: Answers
    type: object
  Auto:
    additionalProperties: false
    description: Text files, each in the format that its suffix names. A plain file is running text.
    properties:
      encoding:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The encoding of a text file that is not in UTF-8 or UTF-16, such as cp1252.
        title: Encoding
      columns:
        additionalProperties:
          anyOf:
          - type: string
          - type: integer
          - items:
              anyOf:
              - type: string
              - type: integer
            type: array
        default: {}
        description: 'The header or position (from 1) of the columns sentence, expression, label, id,
          pos, before

          and after. Any other key renames a column of your own.'
        title: Columns
        type: object
      sheet:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The worksheet to read, if several have the required headers.
        title: Sheet
      header:
        anyOf:
        - type: boolean
        - type: 'null'
        default: null
        description: 'Whether the first row is a header. Needed only if `columns` gives positions and
          that row

          could be data.'
        title: Header
      format:
        const: auto
        default: auto
        title: Format
        type: string
      language:
        description: An ISO 639 code, such as en or fr.
        pattern: ^[A-Za-z]{2,3}([-_]\w+)*$
        title: Language
        type: string
      path:
        default: []
        description: Files or directories, relative to the working directory. Subdirectories are included.
        items:
          type: string
        title: Path
        type: array
      dataset:
        default: []
        description: Data sets in the registry. They are downloaded unless `path` is given.
        items:
          maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        title: Dataset
        type: array
      sample:
        anyOf:
        - exclusiveMinimum: 0
          type: integer
        - additionalProperties:
            exclusiveMinimum: 0
            type: integer
          type: object
        - type: 'null'
        default: null
        description: The size of a random sample of uses, stratified by label; or a maximum for each label.
        title: Sample
      seed:
        default: 0
        description: The random seed of `sample`.
        exclusiveMaximum: 4294967296
        minimum: 0
        title: Seed
        type: integer
      labels:
        additionalProperties:
          type: string
        default: {}
        description: A new name for each label that is to be renamed.
        title: Labels
        type: object
      where:
        additionalProperties:
          items:
            type: string
          type: array
        default: {}
        description: Keeps only the uses that have these values in label, expression or a column of your
          own.
        title: Where
        type: object
      join:
        default: []
        description: Other tables, with ratings or labels for these uses, or with metadata of the documents.
        items:
          $ref: '#/$defs/Join'
        title: Join
        type: array
      ratings:
        default: []
        description: Numeric columns, of the corpus or a joined table, to correlate with the scores.
        items:
          type: string
        title: Ratings
        type: array
      target:
        anyOf:
        - enum:
          - all
          - first
          - last
          - content
          type: string
        - exclusiveMinimum: 0
          type: integer
        default: all
        description: Which of an expression's words are scored. A number is a position in the citation
          form.
        title: Target
      expressions:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: 'Citation forms to search the corpus for: a file, a corpus that has them, or a list
          in the

          registry, such as wiktionary-de.'
        title: Expressions
      corrections:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: A reviewed concordance, whose labels replace the predictions of the same matches.
        title: Corrections
      label_with:
        anyOf:
        - maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        - type: 'null'
        default: null
        description: A model that predicts labels, which become those of the unlabelled uses.
        title: Label With
    required:
    - language
    title: Auto
    type: object
  Bio:
    additionalProperties: false
    description: One token per line with a B, I or O tag, and an empty line after each sentence.
    properties:
      encoding:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The encoding of a text file that is not in UTF-8 or UTF-16, such as cp1252.
        title: Encoding
      format:
        const: bio
        default: bio
        title: Format
        type: string
      language:
        description: An ISO 639 code, such as en or fr.
        pattern: ^[A-Za-z]{2,3}([-_]\w+)*$
        title: Language
        type: string
      path:
        default: []
        description: Files or directories, relative to the working directory. Subdirectories are included.
        items:
          type: string
        title: Path
        type: array
      dataset:
        default: []
        description: Data sets in the registry. They are downloaded unless `path` is given.
        items:
          maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        title: Dataset
        type: array
      sample:
        anyOf:
        - exclusiveMinimum: 0
          type: integer
        - additionalProperties:
            exclusiveMinimum: 0
            type: integer
          type: object
        - type: 'null'
        default: null
        description: The size of a random sample of uses, stratified by label; or a maximum for each label.
        title: Sample
      seed:
        default: 0
        description: The random seed of `sample`.
        exclusiveMaximum: 4294967296
        minimum: 0
        title: Seed
        type: integer
      labels:
        additionalProperties:
          type: string
        default: {}
        description: A new name for each label that is to be renamed.
        title: Labels
        type: object
      where:
        additionalProperties:
          items:
            type: string
          type: array
        default: {}
        description: Keeps only the uses that have these values in label, expression or a column of your
          own.
        title: Where
        type: object
      join:
        default: []
        description: Other tables, with ratings or labels for these uses, or with metadata of the documents.
        items:
          $ref: '#/$defs/Join'
        title: Join
        type: array
      ratings:
        default: []
        description: Numeric columns, of the corpus or a joined table, to correlate with the scores.
        items:
          type: string
        title: Ratings
        type: array
      target:
        anyOf:
        - enum:
          - all
          - first
          - last
          - content
          type: string
        - exclusiveMinimum: 0
          type: integer
        default: all
        description: Which of an expression's words are scored. A number is a position in the citation
          form.
        title: Target
      expressions:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: 'Citation forms to search the corpus for: a file, a corpus that has them, or a list
          in the

          registry, such as wiktionary-de.'
        title: Expressions
      corrections:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: A reviewed concordance, whose labels replace the predictions of the same matches.
        title: Corrections
      label_with:
        anyOf:
        - maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        - type: 'null'
        default: null
        description: A model that predicts labels, which become those of the unlabelled uses.
        title: Label With
      token_column:
        anyOf:
        - exclusiveMinimum: 0
          type: integer
        - type: 'null'
        default: null
        description: The position of the tokens, from 1. The default is the first column that is not numbers.
        title: Token Column
      tag_column:
        anyOf:
        - exclusiveMinimum: 0
          type: integer
        - type: 'null'
        default: null
        description: The position of the tags, from 1. The default is the last column.
        title: Tag Column
    required:
    - language
    title: Bio
    type: object
  Causal:
    additionalProperties: false
    description: A causal language model, which predicts a word from the words before it.
    properties:
      kind:
        const: causal
        default: causal
        title: Kind
        type: string
      checkpoint:
        description: The name of a model on the Hugging Face hub, or a local directory.
        title: Checkpoint
        type: string
      revision:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The hub commit, tag or branch to use.
        title: Revision
      precision:
        default: fp32
        description: The floating-point format. `auto` is bf16 if the device supports it, and otherwise
          fp32.
        enum:
        - fp32
        - bf16
        - auto
        title: Precision
        type: string
      context:
        default: true
        description: Whether the model's input includes the neighbouring sentences, where the corpus has
          them.
        title: Context
        type: boolean
      allow_pickle:
        default: false
        description: Whether to load pytorch_model.bin, a pickle, if there are no safetensors files.
        title: Allow Pickle
        type: boolean
      trust_remote_code:
        default: false
        description: Whether to run Python code that comes with the checkpoint.
        title: Trust Remote Code
        type: boolean
      allow_other_language:
        default: false
        description: Whether to score a corpus even if the checkpoint seems to be made for another language.
        title: Allow Other Language
        type: boolean
      bos_token:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The token that precedes each text. The default is the checkpoint's document separator.
        title: Bos Token
    required:
    - checkpoint
    title: Causal
    type: object
  Classifier:
    additionalProperties: false
    description: A logistic regression on the hidden states of a masked language model.
    properties:
      kind:
        const: classifier
        default: classifier
        title: Kind
        type: string
      checkpoint:
        description: The name of a model on the Hugging Face hub, or a local directory.
        title: Checkpoint
        type: string
      revision:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The hub commit, tag or branch to use.
        title: Revision
      precision:
        default: auto
        description: The floating-point format. `auto` is bf16 if the device supports it, and otherwise
          fp32.
        enum:
        - fp32
        - bf16
        - auto
        title: Precision
        type: string
      context:
        default: true
        description: Whether the model's input includes the neighbouring sentences, where the corpus has
          them.
        title: Context
        type: boolean
      allow_pickle:
        default: false
        description: Whether to load pytorch_model.bin, a pickle, if there are no safetensors files.
        title: Allow Pickle
        type: boolean
      trust_remote_code:
        default: false
        description: Whether to run Python code that comes with the checkpoint.
        title: Trust Remote Code
        type: boolean
      allow_other_language:
        default: false
        description: Whether to score a corpus even if the checkpoint seems to be made for another language.
        title: Allow Other Language
        type: boolean
      train:
        default: []
        description: The labelled corpora to train on. With none, an included classifier is used.
        items:
          maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        title: Train
        type: array
      unlabelled:
        anyOf:
        - enum:
          - literal
          - chance
          type: string
        - type: 'null'
        default: null
        description: The label to give the unlabelled matches of those corpora. By default they are skipped.
        title: Unlabelled
      layer:
        anyOf:
        - exclusiveMinimum: 0
          type: integer
        - type: 'null'
        default: null
        description: The layer whose hidden states are used. The default is two thirds of the model's
          depth.
        title: Layer
      window:
        default: 14
        description: The number of tokens of context on each side of a use.
        exclusiveMinimum: 0
        title: Window
        type: integer
      most:
        default: 20
        description: The maximum number of training uses per expression and label. A larger group is sampled.
        exclusiveMinimum: 0
        title: Most
        type: integer
      decoys:
        default: 0.25
        description: The number of random word sequences to add as examples of `chance`, per literal use.
        maximum: 10
        minimum: 0
        title: Decoys
        type: number
      adapters:
        anyOf:
        - $ref: '#/$defs/AdapterSettings'
        - type: 'null'
        default: null
        description: 'Whether to fine-tune the checkpoint with low-rank adapters: `true`, or their settings.'
      seed:
        default: 0
        description: The random seed of the samples, the folds and the adapters' initial weights.
        exclusiveMaximum: 4294967296
        minimum: 0
        title: Seed
        type: integer
    required:
    - checkpoint
    title: Classifier
    type: object
  Compute:
    additionalProperties: false
    description: Settings that change the speed, but no result.
    properties:
      shards:
        default: 1
        description: The number of jobs that share the search of a corpus, or its scoring by a neural
          model.
        maximum: 1000
        minimum: 1
        title: Shards
        type: integer
      threads:
        default: 16
        description: The maximum number of threads for one scoring or training job. --cores also limits
          it.
        exclusiveMinimum: 0
        title: Threads
        type: integer
      device:
        default: auto
        enum:
        - auto
        - cpu
        - cuda
        - mps
        title: Device
        type: string
      batch_tokens:
        anyOf:
        - exclusiveMinimum: 0
          type: integer
        - type: 'null'
        default: null
        description: Tokens per batch. The default is 1,024 on a CPU, and as many as fit on a GPU.
        title: Batch Tokens
      cpu_partition:
        anyOf:
        - maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        - type: 'null'
        default: null
        description: The SLURM partition of jobs that use no GPU.
        title: Cpu Partition
      gpu_partition:
        anyOf:
        - maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        - type: 'null'
        default: null
        description: 'The SLURM partition of neural models'' jobs, with `device: cuda`.'
        title: Gpu Partition
    title: Compute
    type: object
  Conllu:
    additionalProperties: false
    description: CoNLL-U files, whose lemmas and tags a search uses.
    properties:
      encoding:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The encoding of a text file that is not in UTF-8 or UTF-16, such as cp1252.
        title: Encoding
      format:
        const: conllu
        default: conllu
        title: Format
        type: string
      language:
        description: An ISO 639 code, such as en or fr.
        pattern: ^[A-Za-z]{2,3}([-_]\w+)*$
        title: Language
        type: string
      path:
        default: []
        description: Files or directories, relative to the working directory. Subdirectories are included.
        items:
          type: string
        title: Path
        type: array
      dataset:
        default: []
        description: Data sets in the registry. They are downloaded unless `path` is given.
        items:
          maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        title: Dataset
        type: array
      sample:
        anyOf:
        - exclusiveMinimum: 0
          type: integer
        - additionalProperties:
            exclusiveMinimum: 0
            type: integer
          type: object
        - type: 'null'
        default: null
        description: The size of a random sample of uses, stratified by label; or a maximum for each label.
        title: Sample
      seed:
        default: 0
        description: The random seed of `sample`.
        exclusiveMaximum: 4294967296
        minimum: 0
        title: Seed
        type: integer
      labels:
        additionalProperties:
          type: string
        default: {}
        description: A new name for each label that is to be renamed.
        title: Labels
        type: object
      where:
        additionalProperties:
          items:
            type: string
          type: array
        default: {}
        description: Keeps only the uses that have these values in label, expression or a column of your
          own.
        title: Where
        type: object
      join:
        default: []
        description: Other tables, with ratings or labels for these uses, or with metadata of the documents.
        items:
          $ref: '#/$defs/Join'
        title: Join
        type: array
      ratings:
        default: []
        description: Numeric columns, of the corpus or a joined table, to correlate with the scores.
        items:
          type: string
        title: Ratings
        type: array
      target:
        anyOf:
        - enum:
          - all
          - first
          - last
          - content
          type: string
        - exclusiveMinimum: 0
          type: integer
        default: all
        description: Which of an expression's words are scored. A number is a position in the citation
          form.
        title: Target
      expressions:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: 'Citation forms to search the corpus for: a file, a corpus that has them, or a list
          in the

          registry, such as wiktionary-de.'
        title: Expressions
      corrections:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: A reviewed concordance, whose labels replace the predictions of the same matches.
        title: Corrections
      label_with:
        anyOf:
        - maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        - type: 'null'
        default: null
        description: A model that predicts labels, which become those of the unlabelled uses.
        title: Label With
    required:
    - language
    title: Conllu
    type: object
  Corpus:
    anyOf:
    - $ref: '#/$defs/Table'
    - $ref: '#/$defs/Text'
    - $ref: '#/$defs/Prose'
    - $ref: '#/$defs/Auto'
    - $ref: '#/$defs/Html'
    - $ref: '#/$defs/Srt'
    - $ref: '#/$defs/JsonLines'
    - $ref: '#/$defs/Lnfr'
    - $ref: '#/$defs/Vnc'
    - $ref: '#/$defs/Cupt'
    - $ref: '#/$defs/Conllu'
    - $ref: '#/$defs/Bio'
    - $ref: '#/$defs/Magpie'
    - $ref: '#/$defs/LiuLareau'
  Cupt:
    additionalProperties: false
    description: 'PARSEME''s files: CoNLL-U with an eleventh column that marks multiword expressions.'
    properties:
      encoding:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The encoding of a text file that is not in UTF-8 or UTF-16, such as cp1252.
        title: Encoding
      format:
        const: cupt
        default: cupt
        title: Format
        type: string
      language:
        description: An ISO 639 code, such as en or fr.
        pattern: ^[A-Za-z]{2,3}([-_]\w+)*$
        title: Language
        type: string
      path:
        default: []
        description: Files or directories, relative to the working directory. Subdirectories are included.
        items:
          type: string
        title: Path
        type: array
      dataset:
        default: []
        description: Data sets in the registry. They are downloaded unless `path` is given.
        items:
          maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        title: Dataset
        type: array
      sample:
        anyOf:
        - exclusiveMinimum: 0
          type: integer
        - additionalProperties:
            exclusiveMinimum: 0
            type: integer
          type: object
        - type: 'null'
        default: null
        description: The size of a random sample of uses, stratified by label; or a maximum for each label.
        title: Sample
      seed:
        default: 0
        description: The random seed of `sample`.
        exclusiveMaximum: 4294967296
        minimum: 0
        title: Seed
        type: integer
      labels:
        additionalProperties:
          type: string
        default: {}
        description: A new name for each label that is to be renamed.
        title: Labels
        type: object
      where:
        additionalProperties:
          items:
            type: string
          type: array
        default: {}
        description: Keeps only the uses that have these values in label, expression or a column of your
          own.
        title: Where
        type: object
      join:
        default: []
        description: Other tables, with ratings or labels for these uses, or with metadata of the documents.
        items:
          $ref: '#/$defs/Join'
        title: Join
        type: array
      ratings:
        default: []
        description: Numeric columns, of the corpus or a joined table, to correlate with the scores.
        items:
          type: string
        title: Ratings
        type: array
      target:
        anyOf:
        - enum:
          - all
          - first
          - last
          - content
          type: string
        - exclusiveMinimum: 0
          type: integer
        default: all
        description: Which of an expression's words are scored. A number is a position in the citation
          form.
        title: Target
      expressions:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: 'Citation forms to search the corpus for: a file, a corpus that has them, or a list
          in the

          registry, such as wiktionary-de.'
        title: Expressions
      corrections:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: A reviewed concordance, whose labels replace the predictions of the same matches.
        title: Corrections
      label_with:
        anyOf:
        - maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        - type: 'null'
        default: null
        description: A model that predicts labels, which become those of the unlabelled uses.
        title: Label With
    required:
    - language
    title: Cupt
    type: object
  Dataset:
    additionalProperties: false
    description: A published corpus or list of expressions that can be downloaded.
    properties:
      format:
        description: A format of corpus or, for a list of expressions, `list`.
        title: Format
        type: string
      language:
        pattern: ^[A-Za-z]{2,3}([-_]\w+)*$
        title: Language
        type: string
      files:
        items:
          $ref: '#/$defs/RemoteFile'
        minItems: 1
        title: Files
        type: array
      origin:
        default: ''
        title: Origin
        type: string
      licence:
        default: ''
        title: Licence
        type: string
      citation:
        default: ''
        description: A key in resources/references.bib.
        title: Citation
        type: string
      settings:
        additionalProperties: true
        default: {}
        description: Corpus settings that this data set needs, such as its columns.
        title: Settings
        type: object
    required:
    - format
    - language
    - files
    title: Dataset
    type: object
  Detection:
    additionalProperties: false
    description: Evaluates how well each model's scores distinguish idiomatic from literal uses.
    properties:
      name:
        maxLength: 80
        pattern: ^\w[\w.-]*$
        title: Name
        type: string
      analysis:
        const: detection
        default: detection
        title: Analysis
        type: string
      corpus:
        maxLength: 80
        pattern: ^\w[\w.-]*$
        title: Corpus
        type: string
      models:
        items:
          maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        minItems: 1
        title: Models
        type: array
      description:
        default: ''
        description: Text that is shown under the report's title.
        title: Description
        type: string
      baseline:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The label that the others are compared with, or free-words (the words in no expression).
        title: Baseline
      order:
        default: []
        description: The labels from lowest to highest.
        items:
          type: string
        title: Order
        type: array
      covariates:
        default: []
        description: Columns of your corpus that are added to the statistical controls.
        items:
          type: string
        title: Covariates
        type: array
      by:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: 'A column that splits the study: each effect is estimated in each level, and compared.'
        title: By
      series:
        anyOf:
        - additionalProperties:
            items:
              anyOf:
              - type: integer
              - type: number
              - type: string
            type: array
          type: object
        - type: 'null'
        default: null
        description: 'One axis with a value for each model, as in {parameters: [70e6, 160e6]}. Each measure
          and

          effect becomes a curve, with a test of trend.'
        title: Series
      frequency_corpus:
        anyOf:
        - maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        - type: 'null'
        default: null
        description: 'A corpus of running text in which each expression''s frequency and PMI are counted.
          They are

          added to the controls, and are scores in a ratings study.'
        title: Frequency Corpus
      scope:
        default: targets
        description: With all, every word of each sentence is scored, and shaded by surprisal in the report.
        enum:
        - targets
        - all
        title: Scope
        type: string
      published:
        anyOf:
        - enum:
          - liu-lareau-2024
          - philipp-2023
          type: string
        - type: 'null'
        default: null
        description: A paper whose tests are added, and whose published values are shown beside the study's.
        title: Published
      layers:
        anyOf:
        - const: all
          type: string
        - type: 'null'
        default: null
        description: With all, the probe or the fitted rating is also evaluated at every layer of each
          model.
        title: Layers
    required:
    - name
    - corpus
    - models
    title: Detection
    type: object
  Figures:
    additionalProperties: false
    properties:
      width:
        default: 3.3
        description: The width of a figure in inches. The default is one journal column.
        maximum: 12
        minimum: 2.5
        title: Width
        type: number
      font_size:
        default: 8
        maximum: 24
        minimum: 4
        title: Font Size
        type: number
      dpi:
        default: 300
        maximum: 1200
        minimum: 50
        title: Dpi
        type: integer
      palette:
        default: colorblind
        description: The name of a seaborn color palette.
        title: Palette
        type: string
    title: Figures
    type: object
  Given:
    additionalProperties: false
    description: Predictions made elsewhere, in a column of the corpus; or the scores of a liu-lareau
      file.
    properties:
      kind:
        const: given
        default: given
        title: Kind
        type: string
      column:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: 'The column of labels or probabilities, in the corpus or a joined table. The default
          is

          prediction or, for a liu-lareau corpus, its published scores.'
        title: Column
      positive_label:
        anyOf:
        - enum:
          - idiomatic
          - literal
          type: string
        - type: 'null'
        default: null
        description: The label that 1, true, yes or a high probability stands for.
        title: Positive Label
      labels:
        additionalProperties:
          enum:
          - idiomatic
          - literal
          - chance
          type: string
        default: {}
        description: The label that each other answer stands for. The default is the corpus's `labels`.
        title: Labels
        type: object
      percent:
        default: false
        description: Whether numbers without a percent sign are percentages. Needed only if that is ambiguous.
        title: Percent
        type: boolean
    title: Given
    type: object
  Html:
    additionalProperties: false
    description: Web pages, whose visible text is read.
    properties:
      encoding:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The encoding of a text file that is not in UTF-8 or UTF-16, such as cp1252.
        title: Encoding
      columns:
        additionalProperties:
          anyOf:
          - type: string
          - type: integer
          - items:
              anyOf:
              - type: string
              - type: integer
            type: array
        default: {}
        description: 'The header or position (from 1) of the columns sentence, expression, label, id,
          pos, before

          and after. Any other key renames a column of your own.'
        title: Columns
        type: object
      sheet:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The worksheet to read, if several have the required headers.
        title: Sheet
      header:
        anyOf:
        - type: boolean
        - type: 'null'
        default: null
        description: 'Whether the first row is a header. Needed only if `columns` gives positions and
          that row

          could be data.'
        title: Header
      format:
        const: html
        default: html
        title: Format
        type: string
      language:
        description: An ISO 639 code, such as en or fr.
        pattern: ^[A-Za-z]{2,3}([-_]\w+)*$
        title: Language
        type: string
      path:
        default: []
        description: Files or directories, relative to the working directory. Subdirectories are included.
        items:
          type: string
        title: Path
        type: array
      dataset:
        default: []
        description: Data sets in the registry. They are downloaded unless `path` is given.
        items:
          maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        title: Dataset
        type: array
      sample:
        anyOf:
        - exclusiveMinimum: 0
          type: integer
        - additionalProperties:
            exclusiveMinimum: 0
            type: integer
          type: object
        - type: 'null'
        default: null
        description: The size of a random sample of uses, stratified by label; or a maximum for each label.
        title: Sample
      seed:
        default: 0
        description: The random seed of `sample`.
        exclusiveMaximum: 4294967296
        minimum: 0
        title: Seed
        type: integer
      labels:
        additionalProperties:
          type: string
        default: {}
        description: A new name for each label that is to be renamed.
        title: Labels
        type: object
      where:
        additionalProperties:
          items:
            type: string
          type: array
        default: {}
        description: Keeps only the uses that have these values in label, expression or a column of your
          own.
        title: Where
        type: object
      join:
        default: []
        description: Other tables, with ratings or labels for these uses, or with metadata of the documents.
        items:
          $ref: '#/$defs/Join'
        title: Join
        type: array
      ratings:
        default: []
        description: Numeric columns, of the corpus or a joined table, to correlate with the scores.
        items:
          type: string
        title: Ratings
        type: array
      target:
        anyOf:
        - enum:
          - all
          - first
          - last
          - content
          type: string
        - exclusiveMinimum: 0
          type: integer
        default: all
        description: Which of an expression's words are scored. A number is a position in the citation
          form.
        title: Target
      expressions:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: 'Citation forms to search the corpus for: a file, a corpus that has them, or a list
          in the

          registry, such as wiktionary-de.'
        title: Expressions
      corrections:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: A reviewed concordance, whose labels replace the predictions of the same matches.
        title: Corrections
      label_with:
        anyOf:
        - maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        - type: 'null'
        default: null
        description: A model that predicts labels, which become those of the unlabelled uses.
        title: Label With
    required:
    - language
    title: Html
    type: object
  InformationFlow:
    additionalProperties: false
    description: Compares the surprisal and the uniform information density of sentences under each label.
    properties:
      name:
        maxLength: 80
        pattern: ^\w[\w.-]*$
        title: Name
        type: string
      analysis:
        const: information-flow
        default: information-flow
        title: Analysis
        type: string
      corpus:
        maxLength: 80
        pattern: ^\w[\w.-]*$
        title: Corpus
        type: string
      models:
        items:
          maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        minItems: 1
        title: Models
        type: array
      description:
        default: ''
        description: Text that is shown under the report's title.
        title: Description
        type: string
      baseline:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The label that the others are compared with, or free-words (the words in no expression).
        title: Baseline
      order:
        default: []
        description: The labels from lowest to highest.
        items:
          type: string
        title: Order
        type: array
      covariates:
        default: []
        description: Columns of your corpus that are added to the statistical controls.
        items:
          type: string
        title: Covariates
        type: array
      by:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: 'A column that splits the study: each effect is estimated in each level, and compared.'
        title: By
      series:
        anyOf:
        - additionalProperties:
            items:
              anyOf:
              - type: integer
              - type: number
              - type: string
            type: array
          type: object
        - type: 'null'
        default: null
        description: 'One axis with a value for each model, as in {parameters: [70e6, 160e6]}. Each measure
          and

          effect becomes a curve, with a test of trend.'
        title: Series
      frequency_corpus:
        anyOf:
        - maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        - type: 'null'
        default: null
        description: 'A corpus of running text in which each expression''s frequency and PMI are counted.
          They are

          added to the controls, and are scores in a ratings study.'
        title: Frequency Corpus
      scope:
        default: targets
        description: With all, every word of each sentence is scored, and shaded by surprisal in the report.
        enum:
        - targets
        - all
        title: Scope
        type: string
      published:
        anyOf:
        - enum:
          - liu-lareau-2024
          - philipp-2023
          type: string
        - type: 'null'
        default: null
        description: A paper whose tests are added, and whose published values are shown beside the study's.
        title: Published
      reference:
        anyOf:
        - maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        - type: 'null'
        default: null
        description: A corpus of ordinary text to compare with.
        title: Reference
      reference_sample:
        default: 2000
        description: The maximum number of reference sentences that a neural model scores.
        exclusiveMinimum: 0
        title: Reference Sample
        type: integer
      constructions:
        default: []
        description: The expressions that are also analysed without their sentences. If empty, all are.
        items:
          type: string
        title: Constructions
        type: array
    required:
    - name
    - corpus
    - models
    title: InformationFlow
    type: object
  Join:
    additionalProperties: false
    description: Another table, whose columns are added to the uses that have the same key.
    properties:
      encoding:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The encoding of a text file that is not in UTF-8 or UTF-16, such as cp1252.
        title: Encoding
      columns:
        additionalProperties:
          anyOf:
          - type: string
          - type: integer
          - items:
              anyOf:
              - type: string
              - type: integer
            type: array
        default: {}
        description: 'The header or position (from 1) of the columns sentence, expression, label, id,
          pos, before

          and after. Any other key renames a column of your own.'
        title: Columns
        type: object
      sheet:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The worksheet to read, if several have the required headers.
        title: Sheet
      header:
        anyOf:
        - type: boolean
        - type: 'null'
        default: null
        description: 'Whether the first row is a header. Needed only if `columns` gives positions and
          that row

          could be data.'
        title: Header
      path:
        description: The table's file, relative to the working directory.
        title: Path
        type: string
      key:
        default:
        - expression
        description: 'The columns to match rows by: built-in columns, or headers that both tables have.
          For a

          corpus of unannotated text, the default is source.'
        items:
          type: string
        minItems: 1
        title: Key
        type: array
      drop_unmatched:
        default: false
        description: Keeps only the uses, or the documents, that have a row in this table.
        title: Drop Unmatched
        type: boolean
    required:
    - path
    title: Join
    type: object
  JsonLines:
    additionalProperties: false
    description: JSON Lines, with a document in each record.
    properties:
      encoding:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The encoding of a text file that is not in UTF-8 or UTF-16, such as cp1252.
        title: Encoding
      columns:
        additionalProperties:
          anyOf:
          - type: string
          - type: integer
          - items:
              anyOf:
              - type: string
              - type: integer
            type: array
        default: {}
        description: 'The header or position (from 1) of the columns sentence, expression, label, id,
          pos, before

          and after. Any other key renames a column of your own.'
        title: Columns
        type: object
      sheet:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The worksheet to read, if several have the required headers.
        title: Sheet
      header:
        anyOf:
        - type: boolean
        - type: 'null'
        default: null
        description: 'Whether the first row is a header. Needed only if `columns` gives positions and
          that row

          could be data.'
        title: Header
      format:
        const: jsonl
        default: jsonl
        title: Format
        type: string
      language:
        description: An ISO 639 code, such as en or fr.
        pattern: ^[A-Za-z]{2,3}([-_]\w+)*$
        title: Language
        type: string
      path:
        default: []
        description: Files or directories, relative to the working directory. Subdirectories are included.
        items:
          type: string
        title: Path
        type: array
      dataset:
        default: []
        description: Data sets in the registry. They are downloaded unless `path` is given.
        items:
          maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        title: Dataset
        type: array
      sample:
        anyOf:
        - exclusiveMinimum: 0
          type: integer
        - additionalProperties:
            exclusiveMinimum: 0
            type: integer
          type: object
        - type: 'null'
        default: null
        description: The size of a random sample of uses, stratified by label; or a maximum for each label.
        title: Sample
      seed:
        default: 0
        description: The random seed of `sample`.
        exclusiveMaximum: 4294967296
        minimum: 0
        title: Seed
        type: integer
      labels:
        additionalProperties:
          type: string
        default: {}
        description: A new name for each label that is to be renamed.
        title: Labels
        type: object
      where:
        additionalProperties:
          items:
            type: string
          type: array
        default: {}
        description: Keeps only the uses that have these values in label, expression or a column of your
          own.
        title: Where
        type: object
      join:
        default: []
        description: Other tables, with ratings or labels for these uses, or with metadata of the documents.
        items:
          $ref: '#/$defs/Join'
        title: Join
        type: array
      ratings:
        default: []
        description: Numeric columns, of the corpus or a joined table, to correlate with the scores.
        items:
          type: string
        title: Ratings
        type: array
      target:
        anyOf:
        - enum:
          - all
          - first
          - last
          - content
          type: string
        - exclusiveMinimum: 0
          type: integer
        default: all
        description: Which of an expression's words are scored. A number is a position in the citation
          form.
        title: Target
      expressions:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: 'Citation forms to search the corpus for: a file, a corpus that has them, or a list
          in the

          registry, such as wiktionary-de.'
        title: Expressions
      corrections:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: A reviewed concordance, whose labels replace the predictions of the same matches.
        title: Corrections
      label_with:
        anyOf:
        - maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        - type: 'null'
        default: null
        description: A model that predicts labels, which become those of the unlabelled uses.
        title: Label With
    required:
    - language
    title: JsonLines
    type: object
  LiuLareau:
    additionalProperties: false
    description: The scores that Liu and Lareau (2024) published, with one masked word in each row.
    properties:
      encoding:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The encoding of a text file that is not in UTF-8 or UTF-16, such as cp1252.
        title: Encoding
      format:
        const: liu-lareau
        default: liu-lareau
        title: Format
        type: string
      language:
        description: An ISO 639 code, such as en or fr.
        pattern: ^[A-Za-z]{2,3}([-_]\w+)*$
        title: Language
        type: string
      path:
        default: []
        description: Files or directories, relative to the working directory. Subdirectories are included.
        items:
          type: string
        title: Path
        type: array
      dataset:
        default: []
        description: Data sets in the registry. They are downloaded unless `path` is given.
        items:
          maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        title: Dataset
        type: array
      sample:
        anyOf:
        - exclusiveMinimum: 0
          type: integer
        - additionalProperties:
            exclusiveMinimum: 0
            type: integer
          type: object
        - type: 'null'
        default: null
        description: The size of a random sample of uses, stratified by label; or a maximum for each label.
        title: Sample
      seed:
        default: 0
        description: The random seed of `sample`.
        exclusiveMaximum: 4294967296
        minimum: 0
        title: Seed
        type: integer
      labels:
        additionalProperties:
          type: string
        default: {}
        description: A new name for each label that is to be renamed.
        title: Labels
        type: object
      where:
        additionalProperties:
          items:
            type: string
          type: array
        default: {}
        description: Keeps only the uses that have these values in label, expression or a column of your
          own.
        title: Where
        type: object
      join:
        default: []
        description: Other tables, with ratings or labels for these uses, or with metadata of the documents.
        items:
          $ref: '#/$defs/Join'
        title: Join
        type: array
      ratings:
        default: []
        description: Numeric columns, of the corpus or a joined table, to correlate with the scores.
        items:
          type: string
        title: Ratings
        type: array
      target:
        anyOf:
        - enum:
          - all
          - first
          - last
          - content
          type: string
        - exclusiveMinimum: 0
          type: integer
        default: all
        description: Which of an expression's words are scored. A number is a position in the citation
          form.
        title: Target
      expressions:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: 'Citation forms to search the corpus for: a file, a corpus that has them, or a list
          in the

          registry, such as wiktionary-de.'
        title: Expressions
      corrections:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: A reviewed concordance, whose labels replace the predictions of the same matches.
        title: Corrections
      label_with:
        anyOf:
        - maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        - type: 'null'
        default: null
        description: A model that predicts labels, which become those of the unlabelled uses.
        title: Label With
    required:
    - language
    title: LiuLareau
    type: object
  Lnfr:
    additionalProperties: false
    description: The directory of the French Lexical Network (LN-fr V3).
    properties:
      encoding:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The encoding of a text file that is not in UTF-8 or UTF-16, such as cp1252.
        title: Encoding
      format:
        const: lnfr
        default: lnfr
        title: Format
        type: string
      language:
        description: An ISO 639 code, such as en or fr.
        pattern: ^[A-Za-z]{2,3}([-_]\w+)*$
        title: Language
        type: string
      path:
        default: []
        description: Files or directories, relative to the working directory. Subdirectories are included.
        items:
          type: string
        title: Path
        type: array
      dataset:
        default: []
        description: Data sets in the registry. They are downloaded unless `path` is given.
        items:
          maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        title: Dataset
        type: array
      sample:
        anyOf:
        - exclusiveMinimum: 0
          type: integer
        - additionalProperties:
            exclusiveMinimum: 0
            type: integer
          type: object
        - type: 'null'
        default: null
        description: The size of a random sample of uses, stratified by label; or a maximum for each label.
        title: Sample
      seed:
        default: 0
        description: The random seed of `sample`.
        exclusiveMaximum: 4294967296
        minimum: 0
        title: Seed
        type: integer
      labels:
        additionalProperties:
          type: string
        default: {}
        description: A new name for each label that is to be renamed.
        title: Labels
        type: object
      where:
        additionalProperties:
          items:
            type: string
          type: array
        default: {}
        description: Keeps only the uses that have these values in label, expression or a column of your
          own.
        title: Where
        type: object
      join:
        default: []
        description: Other tables, with ratings or labels for these uses, or with metadata of the documents.
        items:
          $ref: '#/$defs/Join'
        title: Join
        type: array
      ratings:
        default: []
        description: Numeric columns, of the corpus or a joined table, to correlate with the scores.
        items:
          type: string
        title: Ratings
        type: array
      target:
        anyOf:
        - enum:
          - all
          - first
          - last
          - content
          type: string
        - exclusiveMinimum: 0
          type: integer
        default: all
        description: Which of an expression's words are scored. A number is a position in the citation
          form.
        title: Target
      expressions:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: 'Citation forms to search the corpus for: a file, a corpus that has them, or a list
          in the

          registry, such as wiktionary-de.'
        title: Expressions
      corrections:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: A reviewed concordance, whose labels replace the predictions of the same matches.
        title: Corrections
      label_with:
        anyOf:
        - maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        - type: 'null'
        default: null
        description: A model that predicts labels, which become those of the unlabelled uses.
        title: Label With
    required:
    - language
    title: Lnfr
    type: object
  Magpie:
    additionalProperties: false
    description: The MAGPIE corpus of Haagsma et al. (2020), in JSON Lines.
    properties:
      encoding:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The encoding of a text file that is not in UTF-8 or UTF-16, such as cp1252.
        title: Encoding
      format:
        const: magpie
        default: magpie
        title: Format
        type: string
      language:
        description: An ISO 639 code, such as en or fr.
        pattern: ^[A-Za-z]{2,3}([-_]\w+)*$
        title: Language
        type: string
      path:
        default: []
        description: Files or directories, relative to the working directory. Subdirectories are included.
        items:
          type: string
        title: Path
        type: array
      dataset:
        default: []
        description: Data sets in the registry. They are downloaded unless `path` is given.
        items:
          maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        title: Dataset
        type: array
      sample:
        anyOf:
        - exclusiveMinimum: 0
          type: integer
        - additionalProperties:
            exclusiveMinimum: 0
            type: integer
          type: object
        - type: 'null'
        default: null
        description: The size of a random sample of uses, stratified by label; or a maximum for each label.
        title: Sample
      seed:
        default: 0
        description: The random seed of `sample`.
        exclusiveMaximum: 4294967296
        minimum: 0
        title: Seed
        type: integer
      labels:
        additionalProperties:
          type: string
        default: {}
        description: A new name for each label that is to be renamed.
        title: Labels
        type: object
      where:
        additionalProperties:
          items:
            type: string
          type: array
        default: {}
        description: Keeps only the uses that have these values in label, expression or a column of your
          own.
        title: Where
        type: object
      join:
        default: []
        description: Other tables, with ratings or labels for these uses, or with metadata of the documents.
        items:
          $ref: '#/$defs/Join'
        title: Join
        type: array
      ratings:
        default: []
        description: Numeric columns, of the corpus or a joined table, to correlate with the scores.
        items:
          type: string
        title: Ratings
        type: array
      target:
        anyOf:
        - enum:
          - all
          - first
          - last
          - content
          type: string
        - exclusiveMinimum: 0
          type: integer
        default: all
        description: Which of an expression's words are scored. A number is a position in the citation
          form.
        title: Target
      expressions:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: 'Citation forms to search the corpus for: a file, a corpus that has them, or a list
          in the

          registry, such as wiktionary-de.'
        title: Expressions
      corrections:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: A reviewed concordance, whose labels replace the predictions of the same matches.
        title: Corrections
      label_with:
        anyOf:
        - maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        - type: 'null'
        default: null
        description: A model that predicts labels, which become those of the unlabelled uses.
        title: Label With
    required:
    - language
    title: Magpie
    type: object
  Masked:
    additionalProperties: false
    description: A masked language model, which predicts a word from the words on both sides of it.
    properties:
      kind:
        const: masked
        default: masked
        title: Kind
        type: string
      checkpoint:
        description: The name of a model on the Hugging Face hub, or a local directory.
        title: Checkpoint
        type: string
      revision:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The hub commit, tag or branch to use.
        title: Revision
      precision:
        default: fp32
        description: The floating-point format. `auto` is bf16 if the device supports it, and otherwise
          fp32.
        enum:
        - fp32
        - bf16
        - auto
        title: Precision
        type: string
      context:
        default: true
        description: Whether the model's input includes the neighbouring sentences, where the corpus has
          them.
        title: Context
        type: boolean
      allow_pickle:
        default: false
        description: Whether to load pytorch_model.bin, a pickle, if there are no safetensors files.
        title: Allow Pickle
        type: boolean
      trust_remote_code:
        default: false
        description: Whether to run Python code that comes with the checkpoint.
        title: Trust Remote Code
        type: boolean
      allow_other_language:
        default: false
        description: Whether to score a corpus even if the checkpoint seems to be made for another language.
        title: Allow Other Language
        type: boolean
      masking:
        default: left-to-right
        description: 'What is masked while one token of a word is scored: that token alone (`piece`),
          that token

          and the word''s later tokens (`left-to-right`), or all the word''s tokens (`word`).'
        enum:
        - piece
        - left-to-right
        - word
        title: Masking
        type: string
    required:
    - checkpoint
    title: Masked
    type: object
  Model:
    anyOf:
    - $ref: '#/$defs/Masked'
    - $ref: '#/$defs/Causal'
    - $ref: '#/$defs/Topic'
    - $ref: '#/$defs/Classifier'
    - $ref: '#/$defs/Prompt'
    - $ref: '#/$defs/Given'
  Predictability:
    additionalProperties: false
    description: Compares how well the models predict the words of expressions under each label.
    properties:
      name:
        maxLength: 80
        pattern: ^\w[\w.-]*$
        title: Name
        type: string
      analysis:
        const: predictability
        default: predictability
        title: Analysis
        type: string
      corpus:
        maxLength: 80
        pattern: ^\w[\w.-]*$
        title: Corpus
        type: string
      models:
        items:
          maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        minItems: 1
        title: Models
        type: array
      description:
        default: ''
        description: Text that is shown under the report's title.
        title: Description
        type: string
      baseline:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The label that the others are compared with, or free-words (the words in no expression).
        title: Baseline
      order:
        default: []
        description: The labels from lowest to highest.
        items:
          type: string
        title: Order
        type: array
      covariates:
        default: []
        description: Columns of your corpus that are added to the statistical controls.
        items:
          type: string
        title: Covariates
        type: array
      by:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: 'A column that splits the study: each effect is estimated in each level, and compared.'
        title: By
      series:
        anyOf:
        - additionalProperties:
            items:
              anyOf:
              - type: integer
              - type: number
              - type: string
            type: array
          type: object
        - type: 'null'
        default: null
        description: 'One axis with a value for each model, as in {parameters: [70e6, 160e6]}. Each measure
          and

          effect becomes a curve, with a test of trend.'
        title: Series
      frequency_corpus:
        anyOf:
        - maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        - type: 'null'
        default: null
        description: 'A corpus of running text in which each expression''s frequency and PMI are counted.
          They are

          added to the controls, and are scores in a ratings study.'
        title: Frequency Corpus
      scope:
        default: targets
        description: With all, every word of each sentence is scored, and shaded by surprisal in the report.
        enum:
        - targets
        - all
        title: Scope
        type: string
      published:
        anyOf:
        - enum:
          - liu-lareau-2024
          - philipp-2023
          type: string
        - type: 'null'
        default: null
        description: A paper whose tests are added, and whose published values are shown beside the study's.
        title: Published
    required:
    - name
    - corpus
    - models
    title: Predictability
    type: object
  Prompt:
    additionalProperties: false
    description: A causal or chat model that is asked whether each use is idiomatic.
    properties:
      kind:
        const: prompt
        default: prompt
        title: Kind
        type: string
      checkpoint:
        description: The name of a model on the Hugging Face hub, or a local directory.
        title: Checkpoint
        type: string
      revision:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The hub commit, tag or branch to use.
        title: Revision
      precision:
        default: fp32
        description: The floating-point format. `auto` is bf16 if the device supports it, and otherwise
          fp32.
        enum:
        - fp32
        - bf16
        - auto
        title: Precision
        type: string
      context:
        default: true
        description: Whether the model's input includes the neighbouring sentences, where the corpus has
          them.
        title: Context
        type: boolean
      allow_pickle:
        default: false
        description: Whether to load pytorch_model.bin, a pickle, if there are no safetensors files.
        title: Allow Pickle
        type: boolean
      trust_remote_code:
        default: false
        description: Whether to run Python code that comes with the checkpoint.
        title: Trust Remote Code
        type: boolean
      allow_other_language:
        default: false
        description: Whether to score a corpus even if the checkpoint seems to be made for another language.
        title: Allow Other Language
        type: boolean
      templates:
        default:
        - 'Sentence: {sentence}

          Expression: {expression}

          Is the meaning of the expression in this sentence {first} or {second}?'
        - 'Sentence: {sentence}

          Expression: {expression}

          How is the expression used here? Reply with one word: {first} or {second}.'
        - 'Sentence: {sentence}

          Expression: {expression}

          Classify this use of the expression as {first} or {second}.'
        description: 'The questions, whose results are averaged. Their fields are {sentence}, {expression},
          {words}

          (as in the sentence), and {first} and {second}, which take the answers in both orders.'
        items:
          type: string
        minItems: 1
        title: Templates
        type: array
      answers:
        $ref: '#/$defs/Answers'
        default:
          idiomatic: figurative
          literal: literal
        description: The answers whose probabilities are compared.
      answer_prefix:
        default: The use is
        description: The start of the model's reply, which a space and the answer follow.
        title: Answer Prefix
        type: string
      system_prompt:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: An instruction before all questions. The default is that of the chat template, if
          any.
        title: System Prompt
      chat_template:
        default: true
        description: Whether to use the checkpoint's chat template, if it has one. Otherwise prompts are
          plain.
        title: Chat Template
        type: boolean
      shots:
        default: 0
        description: The number of labelled examples before each question. All are of other expressions.
        minimum: 0
        title: Shots
        type: integer
      train:
        default: []
        description: The labelled corpora to draw `shots` from. The default is the one that the model
          scores.
        items:
          maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        title: Train
        type: array
      seed:
        default: 0
        description: The random seed of the shots.
        exclusiveMaximum: 4294967296
        minimum: 0
        title: Seed
        type: integer
      bos_token:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The token that precedes a plain prompt. The default is the document separator.
        title: Bos Token
    required:
    - checkpoint
    title: Prompt
    type: object
  Prose:
    additionalProperties: false
    description: Running text, in which a sentence's context may be in a neighbouring paragraph.
    properties:
      encoding:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The encoding of a text file that is not in UTF-8 or UTF-16, such as cp1252.
        title: Encoding
      columns:
        additionalProperties:
          anyOf:
          - type: string
          - type: integer
          - items:
              anyOf:
              - type: string
              - type: integer
            type: array
        default: {}
        description: 'The header or position (from 1) of the columns sentence, expression, label, id,
          pos, before

          and after. Any other key renames a column of your own.'
        title: Columns
        type: object
      sheet:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The worksheet to read, if several have the required headers.
        title: Sheet
      header:
        anyOf:
        - type: boolean
        - type: 'null'
        default: null
        description: 'Whether the first row is a header. Needed only if `columns` gives positions and
          that row

          could be data.'
        title: Header
      format:
        const: prose
        default: prose
        title: Format
        type: string
      language:
        description: An ISO 639 code, such as en or fr.
        pattern: ^[A-Za-z]{2,3}([-_]\w+)*$
        title: Language
        type: string
      path:
        default: []
        description: Files or directories, relative to the working directory. Subdirectories are included.
        items:
          type: string
        title: Path
        type: array
      dataset:
        default: []
        description: Data sets in the registry. They are downloaded unless `path` is given.
        items:
          maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        title: Dataset
        type: array
      sample:
        anyOf:
        - exclusiveMinimum: 0
          type: integer
        - additionalProperties:
            exclusiveMinimum: 0
            type: integer
          type: object
        - type: 'null'
        default: null
        description: The size of a random sample of uses, stratified by label; or a maximum for each label.
        title: Sample
      seed:
        default: 0
        description: The random seed of `sample`.
        exclusiveMaximum: 4294967296
        minimum: 0
        title: Seed
        type: integer
      labels:
        additionalProperties:
          type: string
        default: {}
        description: A new name for each label that is to be renamed.
        title: Labels
        type: object
      where:
        additionalProperties:
          items:
            type: string
          type: array
        default: {}
        description: Keeps only the uses that have these values in label, expression or a column of your
          own.
        title: Where
        type: object
      join:
        default: []
        description: Other tables, with ratings or labels for these uses, or with metadata of the documents.
        items:
          $ref: '#/$defs/Join'
        title: Join
        type: array
      ratings:
        default: []
        description: Numeric columns, of the corpus or a joined table, to correlate with the scores.
        items:
          type: string
        title: Ratings
        type: array
      target:
        anyOf:
        - enum:
          - all
          - first
          - last
          - content
          type: string
        - exclusiveMinimum: 0
          type: integer
        default: all
        description: Which of an expression's words are scored. A number is a position in the citation
          form.
        title: Target
      expressions:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: 'Citation forms to search the corpus for: a file, a corpus that has them, or a list
          in the

          registry, such as wiktionary-de.'
        title: Expressions
      corrections:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: A reviewed concordance, whose labels replace the predictions of the same matches.
        title: Corrections
      label_with:
        anyOf:
        - maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        - type: 'null'
        default: null
        description: A model that predicts labels, which become those of the unlabelled uses.
        title: Label With
    required:
    - language
    title: Prose
    type: object
  Ratings:
    additionalProperties: false
    description: Correlates each model's scores with the corpus's ratings.
    properties:
      name:
        maxLength: 80
        pattern: ^\w[\w.-]*$
        title: Name
        type: string
      analysis:
        const: ratings
        default: ratings
        title: Analysis
        type: string
      corpus:
        maxLength: 80
        pattern: ^\w[\w.-]*$
        title: Corpus
        type: string
      models:
        items:
          maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        minItems: 1
        title: Models
        type: array
      description:
        default: ''
        description: Text that is shown under the report's title.
        title: Description
        type: string
      baseline:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The label that the others are compared with, or free-words (the words in no expression).
        title: Baseline
      order:
        default: []
        description: The labels from lowest to highest.
        items:
          type: string
        title: Order
        type: array
      covariates:
        default: []
        description: Columns of your corpus that are added to the statistical controls.
        items:
          type: string
        title: Covariates
        type: array
      by:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: 'A column that splits the study: each effect is estimated in each level, and compared.'
        title: By
      series:
        anyOf:
        - additionalProperties:
            items:
              anyOf:
              - type: integer
              - type: number
              - type: string
            type: array
          type: object
        - type: 'null'
        default: null
        description: 'One axis with a value for each model, as in {parameters: [70e6, 160e6]}. Each measure
          and

          effect becomes a curve, with a test of trend.'
        title: Series
      frequency_corpus:
        anyOf:
        - maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        - type: 'null'
        default: null
        description: 'A corpus of running text in which each expression''s frequency and PMI are counted.
          They are

          added to the controls, and are scores in a ratings study.'
        title: Frequency Corpus
      scope:
        default: targets
        description: With all, every word of each sentence is scored, and shaded by surprisal in the report.
        enum:
        - targets
        - all
        title: Scope
        type: string
      published:
        anyOf:
        - enum:
          - liu-lareau-2024
          - philipp-2023
          type: string
        - type: 'null'
        default: null
        description: A paper whose tests are added, and whose published values are shown beside the study's.
        title: Published
      layers:
        anyOf:
        - const: all
          type: string
        - type: 'null'
        default: null
        description: With all, the probe or the fitted rating is also evaluated at every layer of each
          model.
        title: Layers
    required:
    - name
    - corpus
    - models
    title: Ratings
    type: object
  RemoteFile:
    additionalProperties: false
    properties:
      name:
        maxLength: 80
        pattern: ^\w[\w.-]*$
        title: Name
        type: string
      url:
        title: Url
        type: string
      sha256:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        title: Sha256
      git_blob:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The file's blob ID in a git repository, for a file whose SHA-256 is not known.
        title: Git Blob
    required:
    - name
    - url
    title: RemoteFile
    type: object
  Report:
    additionalProperties: false
    properties:
      max_words:
        default: 100000
        description: With more scored words than this, the explorer shows a sample of the sentences.
        exclusiveMinimum: 0
        title: Max Words
        type: integer
    title: Report
    type: object
  Srt:
    additionalProperties: false
    description: SubRip subtitles.
    properties:
      encoding:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The encoding of a text file that is not in UTF-8 or UTF-16, such as cp1252.
        title: Encoding
      columns:
        additionalProperties:
          anyOf:
          - type: string
          - type: integer
          - items:
              anyOf:
              - type: string
              - type: integer
            type: array
        default: {}
        description: 'The header or position (from 1) of the columns sentence, expression, label, id,
          pos, before

          and after. Any other key renames a column of your own.'
        title: Columns
        type: object
      sheet:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The worksheet to read, if several have the required headers.
        title: Sheet
      header:
        anyOf:
        - type: boolean
        - type: 'null'
        default: null
        description: 'Whether the first row is a header. Needed only if `columns` gives positions and
          that row

          could be data.'
        title: Header
      format:
        const: srt
        default: srt
        title: Format
        type: string
      language:
        description: An ISO 639 code, such as en or fr.
        pattern: ^[A-Za-z]{2,3}([-_]\w+)*$
        title: Language
        type: string
      path:
        default: []
        description: Files or directories, relative to the working directory. Subdirectories are included.
        items:
          type: string
        title: Path
        type: array
      dataset:
        default: []
        description: Data sets in the registry. They are downloaded unless `path` is given.
        items:
          maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        title: Dataset
        type: array
      sample:
        anyOf:
        - exclusiveMinimum: 0
          type: integer
        - additionalProperties:
            exclusiveMinimum: 0
            type: integer
          type: object
        - type: 'null'
        default: null
        description: The size of a random sample of uses, stratified by label; or a maximum for each label.
        title: Sample
      seed:
        default: 0
        description: The random seed of `sample`.
        exclusiveMaximum: 4294967296
        minimum: 0
        title: Seed
        type: integer
      labels:
        additionalProperties:
          type: string
        default: {}
        description: A new name for each label that is to be renamed.
        title: Labels
        type: object
      where:
        additionalProperties:
          items:
            type: string
          type: array
        default: {}
        description: Keeps only the uses that have these values in label, expression or a column of your
          own.
        title: Where
        type: object
      join:
        default: []
        description: Other tables, with ratings or labels for these uses, or with metadata of the documents.
        items:
          $ref: '#/$defs/Join'
        title: Join
        type: array
      ratings:
        default: []
        description: Numeric columns, of the corpus or a joined table, to correlate with the scores.
        items:
          type: string
        title: Ratings
        type: array
      target:
        anyOf:
        - enum:
          - all
          - first
          - last
          - content
          type: string
        - exclusiveMinimum: 0
          type: integer
        default: all
        description: Which of an expression's words are scored. A number is a position in the citation
          form.
        title: Target
      expressions:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: 'Citation forms to search the corpus for: a file, a corpus that has them, or a list
          in the

          registry, such as wiktionary-de.'
        title: Expressions
      corrections:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: A reviewed concordance, whose labels replace the predictions of the same matches.
        title: Corrections
      label_with:
        anyOf:
        - maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        - type: 'null'
        default: null
        description: A model that predicts labels, which become those of the unlabelled uses.
        title: Label With
    required:
    - language
    title: Srt
    type: object
  Statistics:
    additionalProperties: false
    properties:
      confidence:
        default: 0.95
        exclusiveMaximum: 1
        minimum: 0.5
        title: Confidence
        type: number
      correction:
        default: holm
        enum:
        - holm
        - fdr_bh
        - none
        title: Correction
        type: string
      min_group:
        default: 5
        description: The minimum size of a group that is tested. A smaller one is only described.
        minimum: 2
        title: Min Group
        type: integer
      folds:
        default: 5
        description: The number of cross-validation folds of the probe.
        minimum: 2
        title: Folds
        type: integer
      seed:
        default: 0
        exclusiveMaximum: 4294967296
        minimum: 0
        title: Seed
        type: integer
    title: Statistics
    type: object
  Study:
    anyOf:
    - $ref: '#/$defs/Predictability'
    - $ref: '#/$defs/InformationFlow'
    - $ref: '#/$defs/Detection'
    - $ref: '#/$defs/Ratings'
    - $ref: '#/$defs/Usage'
  Table:
    additionalProperties: false
    description: A table of sentences whose expressions are marked or named, or a list of expressions.
    properties:
      encoding:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The encoding of a text file that is not in UTF-8 or UTF-16, such as cp1252.
        title: Encoding
      columns:
        additionalProperties:
          anyOf:
          - type: string
          - type: integer
          - items:
              anyOf:
              - type: string
              - type: integer
            type: array
        default: {}
        description: 'The header or position (from 1) of the columns sentence, expression, label, id,
          pos, before

          and after. Any other key renames a column of your own.'
        title: Columns
        type: object
      sheet:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The worksheet to read, if several have the required headers.
        title: Sheet
      header:
        anyOf:
        - type: boolean
        - type: 'null'
        default: null
        description: 'Whether the first row is a header. Needed only if `columns` gives positions and
          that row

          could be data.'
        title: Header
      format:
        const: table
        default: table
        title: Format
        type: string
      language:
        description: An ISO 639 code, such as en or fr.
        pattern: ^[A-Za-z]{2,3}([-_]\w+)*$
        title: Language
        type: string
      path:
        default: []
        description: Files or directories, relative to the working directory. Subdirectories are included.
        items:
          type: string
        title: Path
        type: array
      dataset:
        default: []
        description: Data sets in the registry. They are downloaded unless `path` is given.
        items:
          maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        title: Dataset
        type: array
      sample:
        anyOf:
        - exclusiveMinimum: 0
          type: integer
        - additionalProperties:
            exclusiveMinimum: 0
            type: integer
          type: object
        - type: 'null'
        default: null
        description: The size of a random sample of uses, stratified by label; or a maximum for each label.
        title: Sample
      seed:
        default: 0
        description: The random seed of `sample`.
        exclusiveMaximum: 4294967296
        minimum: 0
        title: Seed
        type: integer
      labels:
        additionalProperties:
          type: string
        default: {}
        description: A new name for each label that is to be renamed.
        title: Labels
        type: object
      where:
        additionalProperties:
          items:
            type: string
          type: array
        default: {}
        description: Keeps only the uses that have these values in label, expression or a column of your
          own.
        title: Where
        type: object
      join:
        default: []
        description: Other tables, with ratings or labels for these uses, or with metadata of the documents.
        items:
          $ref: '#/$defs/Join'
        title: Join
        type: array
      ratings:
        default: []
        description: Numeric columns, of the corpus or a joined table, to correlate with the scores.
        items:
          type: string
        title: Ratings
        type: array
      target:
        anyOf:
        - enum:
          - all
          - first
          - last
          - content
          type: string
        - exclusiveMinimum: 0
          type: integer
        default: all
        description: Which of an expression's words are scored. A number is a position in the citation
          form.
        title: Target
      expressions:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: 'Citation forms to search the corpus for: a file, a corpus that has them, or a list
          in the

          registry, such as wiktionary-de.'
        title: Expressions
      corrections:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: A reviewed concordance, whose labels replace the predictions of the same matches.
        title: Corrections
      label_with:
        anyOf:
        - maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        - type: 'null'
        default: null
        description: A model that predicts labels, which become those of the unlabelled uses.
        title: Label With
    required:
    - language
    title: Table
    type: object
  Text:
    additionalProperties: false
    description: Plain text with one sentence per line, and no context.
    properties:
      encoding:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The encoding of a text file that is not in UTF-8 or UTF-16, such as cp1252.
        title: Encoding
      columns:
        additionalProperties:
          anyOf:
          - type: string
          - type: integer
          - items:
              anyOf:
              - type: string
              - type: integer
            type: array
        default: {}
        description: 'The header or position (from 1) of the columns sentence, expression, label, id,
          pos, before

          and after. Any other key renames a column of your own.'
        title: Columns
        type: object
      sheet:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The worksheet to read, if several have the required headers.
        title: Sheet
      header:
        anyOf:
        - type: boolean
        - type: 'null'
        default: null
        description: 'Whether the first row is a header. Needed only if `columns` gives positions and
          that row

          could be data.'
        title: Header
      format:
        const: text
        default: text
        title: Format
        type: string
      language:
        description: An ISO 639 code, such as en or fr.
        pattern: ^[A-Za-z]{2,3}([-_]\w+)*$
        title: Language
        type: string
      path:
        default: []
        description: Files or directories, relative to the working directory. Subdirectories are included.
        items:
          type: string
        title: Path
        type: array
      dataset:
        default: []
        description: Data sets in the registry. They are downloaded unless `path` is given.
        items:
          maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        title: Dataset
        type: array
      sample:
        anyOf:
        - exclusiveMinimum: 0
          type: integer
        - additionalProperties:
            exclusiveMinimum: 0
            type: integer
          type: object
        - type: 'null'
        default: null
        description: The size of a random sample of uses, stratified by label; or a maximum for each label.
        title: Sample
      seed:
        default: 0
        description: The random seed of `sample`.
        exclusiveMaximum: 4294967296
        minimum: 0
        title: Seed
        type: integer
      labels:
        additionalProperties:
          type: string
        default: {}
        description: A new name for each label that is to be renamed.
        title: Labels
        type: object
      where:
        additionalProperties:
          items:
            type: string
          type: array
        default: {}
        description: Keeps only the uses that have these values in label, expression or a column of your
          own.
        title: Where
        type: object
      join:
        default: []
        description: Other tables, with ratings or labels for these uses, or with metadata of the documents.
        items:
          $ref: '#/$defs/Join'
        title: Join
        type: array
      ratings:
        default: []
        description: Numeric columns, of the corpus or a joined table, to correlate with the scores.
        items:
          type: string
        title: Ratings
        type: array
      target:
        anyOf:
        - enum:
          - all
          - first
          - last
          - content
          type: string
        - exclusiveMinimum: 0
          type: integer
        default: all
        description: Which of an expression's words are scored. A number is a position in the citation
          form.
        title: Target
      expressions:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: 'Citation forms to search the corpus for: a file, a corpus that has them, or a list
          in the

          registry, such as wiktionary-de.'
        title: Expressions
      corrections:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: A reviewed concordance, whose labels replace the predictions of the same matches.
        title: Corrections
      label_with:
        anyOf:
        - maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        - type: 'null'
        default: null
        description: A model that predicts labels, which become those of the unlabelled uses.
        title: Label With
    required:
    - language
    title: Text
    type: object
  Topic:
    additionalProperties: false
    description: A topic model, which predicts each word from the topic distribution of its sentence.
    properties:
      topics:
        default: 100
        description: The number of topics.
        maximum: 2000
        minimum: 2
        title: Topics
        type: integer
      passes:
        default: 10
        description: The number of training passes over the corpus.
        exclusiveMinimum: 0
        title: Passes
        type: integer
      engine:
        default: numba
        description: The implementation that trains the model. scikit-learn's is slower.
        enum:
        - numba
        - scikit-learn
        title: Engine
        type: string
      holdout:
        default: 0.1
        description: The fraction of the training corpus's sentences that is excluded from training.
        exclusiveMaximum: 1
        minimum: 0
        title: Holdout
        type: number
      seed:
        default: 0
        description: The random seed of the held-out sample and of the initial topics.
        exclusiveMaximum: 4294967296
        minimum: 0
        title: Seed
        type: integer
      kind:
        const: topic
        default: topic
        title: Kind
        type: string
      train:
        description: The corpus to train on.
        maxLength: 80
        pattern: ^\w[\w.-]*$
        title: Train
        type: string
      formula:
        default: mixture
        description: The surprisal of the topic mixture, or Formulas 2 and 3 of Philipp et al. (2023).
        enum:
        - paper
        - mixture
        title: Formula
        type: string
      context:
        default: false
        description: Infers topics from the neighbouring sentences too, if the corpus has them.
        title: Context
        type: boolean
      allow_other_language:
        default: false
        description: Allows scoring a corpus whose language differs from that of the training corpus.
        title: Allow Other Language
        type: boolean
    required:
    - train
    title: Topic
    type: object
  Usage:
    additionalProperties: false
    description: Counts how often each expression is used, how often idiomatically, and in which forms.
    properties:
      name:
        maxLength: 80
        pattern: ^\w[\w.-]*$
        title: Name
        type: string
      analysis:
        const: usage
        default: usage
        title: Analysis
        type: string
      corpus:
        maxLength: 80
        pattern: ^\w[\w.-]*$
        title: Corpus
        type: string
      models:
        default: []
        description: A model that predicts the label of each use that has none.
        items:
          maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        maxItems: 1
        title: Models
        type: array
      description:
        default: ''
        description: Text that is shown under the report's title.
        title: Description
        type: string
      baseline:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The label that the others are compared with, or free-words (the words in no expression).
        title: Baseline
      order:
        default: []
        description: The labels from lowest to highest.
        items:
          type: string
        title: Order
        type: array
      covariates:
        default: []
        description: Columns of your corpus that are added to the statistical controls.
        items:
          type: string
        title: Covariates
        type: array
      by:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: 'The documents'' property by which rates are compared: source, directory, or a column
          of the

          text''s table or of a joined table of documents.'
        title: By
      series:
        anyOf:
        - additionalProperties:
            items:
              anyOf:
              - type: integer
              - type: number
              - type: string
            type: array
          type: object
        - type: 'null'
        default: null
        description: 'One axis with a value for each model, as in {parameters: [70e6, 160e6]}. Each measure
          and

          effect becomes a curve, with a test of trend.'
        title: Series
      frequency_corpus:
        anyOf:
        - maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        - type: 'null'
        default: null
        description: 'A corpus of running text in which each expression''s frequency and PMI are counted.
          They are

          added to the controls, and are scores in a ratings study.'
        title: Frequency Corpus
      scope:
        default: targets
        description: With all, every word of each sentence is scored, and shaded by surprisal in the report.
        enum:
        - targets
        - all
        title: Scope
        type: string
      published:
        anyOf:
        - enum:
          - liu-lareau-2024
          - philipp-2023
          type: string
        - type: 'null'
        default: null
        description: A paper whose tests are added, and whose published values are shown beside the study's.
        title: Published
    required:
    - name
    - corpus
    title: Usage
    type: object
  Vnc:
    additionalProperties: false
    description: 'The verb-noun sentences of Philipp et al. (2023): nested zips with one sentence per
      file.'
    properties:
      encoding:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The encoding of a text file that is not in UTF-8 or UTF-16, such as cp1252.
        title: Encoding
      format:
        const: vnc
        default: vnc
        title: Format
        type: string
      language:
        description: An ISO 639 code, such as en or fr.
        pattern: ^[A-Za-z]{2,3}([-_]\w+)*$
        title: Language
        type: string
      path:
        default: []
        description: Files or directories, relative to the working directory. Subdirectories are included.
        items:
          type: string
        title: Path
        type: array
      dataset:
        default: []
        description: Data sets in the registry. They are downloaded unless `path` is given.
        items:
          maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        title: Dataset
        type: array
      sample:
        anyOf:
        - exclusiveMinimum: 0
          type: integer
        - additionalProperties:
            exclusiveMinimum: 0
            type: integer
          type: object
        - type: 'null'
        default: null
        description: The size of a random sample of uses, stratified by label; or a maximum for each label.
        title: Sample
      seed:
        default: 0
        description: The random seed of `sample`.
        exclusiveMaximum: 4294967296
        minimum: 0
        title: Seed
        type: integer
      labels:
        additionalProperties:
          type: string
        default: {}
        description: A new name for each label that is to be renamed.
        title: Labels
        type: object
      where:
        additionalProperties:
          items:
            type: string
          type: array
        default: {}
        description: Keeps only the uses that have these values in label, expression or a column of your
          own.
        title: Where
        type: object
      join:
        default: []
        description: Other tables, with ratings or labels for these uses, or with metadata of the documents.
        items:
          $ref: '#/$defs/Join'
        title: Join
        type: array
      ratings:
        default: []
        description: Numeric columns, of the corpus or a joined table, to correlate with the scores.
        items:
          type: string
        title: Ratings
        type: array
      target:
        anyOf:
        - enum:
          - all
          - first
          - last
          - content
          type: string
        - exclusiveMinimum: 0
          type: integer
        default: all
        description: Which of an expression's words are scored. A number is a position in the citation
          form.
        title: Target
      expressions:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: 'Citation forms to search the corpus for: a file, a corpus that has them, or a list
          in the

          registry, such as wiktionary-de.'
        title: Expressions
      corrections:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: A reviewed concordance, whose labels replace the predictions of the same matches.
        title: Corrections
      label_with:
        anyOf:
        - maxLength: 80
          pattern: ^\w[\w.-]*$
          type: string
        - type: 'null'
        default: null
        description: A model that predicts labels, which become those of the unlabelled uses.
        title: Label With
    required:
    - language
    title: Vnc
    type: object
