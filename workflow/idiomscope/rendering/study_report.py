"""The report stage: the HTML page, the provenance, and the material for a paper."""

from pathlib import Path

from idiomscope.analyses.study import Study
from idiomscope.corpora.format import Corpus
from idiomscope.models.kind import Model
from idiomscope.rendering.captions import load_plugin_captions, load_shared_captions
from idiomscope.rendering.derived_tables import build_display_tables
from idiomscope.rendering.export.latex import render_latex_table
from idiomscope.rendering.export.workbook import write_workbook
from idiomscope.rendering.formatted_tables import FormattedTable, format_tables
from idiomscope.rendering.html.explorer import ExplorerInputs
from idiomscope.rendering.html.report_page import list_page_figures, write_page
from idiomscope.rendering.narrative.report_text import ReportText
from idiomscope.rendering.provenance import collect_provenance
from idiomscope.report.hooks import load_study_text
from idiomscope.report.hypothesis_tests import load_tests
from idiomscope.report.prose import to_markdown
from idiomscope.report.results import Results
from idiomscope.settings import Report, Statistics
from idiomscope.storage.frames import load_all_tables
from idiomscope.storage.manifests import write_manifest
from idiomscope.storage.metadata.corpus import DatasetAttribution
from idiomscope.storage.metadata.report import Provenance, ReportMetadata
from idiomscope.storage.paths import CorpusFiles, PlotFiles, ReportFiles, ScoreFiles, StudyFiles
from idiomscope.storage.tables import read_table


def write_report(
    outputs: ReportFiles,
    study: Study,
    options: Report,
    datasets: dict[str, DatasetAttribution],
    study_files: StudyFiles,
    plot_files: PlotFiles,
    corpus: CorpusFiles,
    scores: dict[str, dict[str, ScoreFiles]],
    predictions: ScoreFiles | None,
    training_summary_paths: list[Path],
    manifest_paths: list[Path],
) -> ReportMetadata:
    """Write a study's report, and return its question and answers.

    Args:
        outputs: The files to write. The LaTeX tables are written beside `outputs.methods`.
        study: The study's settings.
        options: The `report` section of the configuration.
        datasets: The attribution of each registered data set that the study depends on.
        study_files: The outputs of the analyse step.
        plot_files: The outputs of the plot step.
        corpus: The study's corpus.
        scores: The score files by model, and by the role in which the study uses them.
        predictions: The labels that a classifier predicted for the unlabelled uses, if any.
        training_summary_paths: The summary table of each trained model.
        manifest_paths: The manifests of all upstream steps.
    """
    predictions_manifest_path = predictions.manifest_path if predictions else None
    provenance = collect_provenance(
        study, manifest_paths, datasets, predictions_manifest_path, corpus.corrections
    )
    write_manifest(outputs.provenance, provenance)

    label_paths = {
        model: files["labels"].scores for model, files in scores.items() if "labels" in files
    }
    if predictions:  # its directory is results/scores/CORPUS/MODEL/labels
        label_paths[predictions.directory.parent.name] = predictions.scores
    results = _load_results(
        study, provenance, study_files, corpus, training_summary_paths, label_paths
    )
    all_captions = [
        load_plugin_captions(study),
        *map(load_plugin_captions, results.models.values()),
        load_shared_captions(),
    ]
    tables = build_display_tables(results)
    formatted_tables = list(format_tables(tables, all_captions))
    text = ReportText.from_results(results, all_captions)

    paper_paths = _write_paper_files(outputs, text, formatted_tables)
    write_workbook(outputs.tables, results.tables, formatted_tables)

    download_paths = [
        *paper_paths,
        outputs.tables,
        outputs.provenance,
        study_files.tests,
        *(path for path in study_files.list_outputs() if path.suffix == ".csv"),
    ]
    explorer_inputs = ExplorerInputs(
        corpus=corpus,
        word_score_paths={
            model: files["words"].scores for model, files in scores.items() if "words" in files
        },
        predictions_path=predictions.scores if predictions else None,
        analysis_tables=load_study_text(results).get_explorer_tables(results),
    )
    write_page(
        outputs.report,
        study=study,
        text=text,
        provenance=provenance,
        formatted_tables=formatted_tables,
        figures=list_page_figures(plot_files),
        download_paths={path.name: path for path in download_paths},
        explorer_inputs=explorer_inputs,
        max_words=options.max_words,
    )
    return text.summary.to_metadata()


def _write_paper_files(
    outputs: ReportFiles, text: ReportText, tables: list[FormattedTable]
) -> list[Path]:
    """Write the methods, the references and the LaTeX tables, and return their paths."""
    paper_dir = outputs.methods.parent
    contents = {
        outputs.methods: "\n\n".join(map(to_markdown, text.methods)) + "\n",
        outputs.references: "\n\n".join(reference.bibtex for reference in text.references) + "\n",
        **{paper_dir / f"{table.name}.tex": render_latex_table(table) for table in tables},
    }
    paper_dir.mkdir(exist_ok=True)
    for path, content in contents.items():
        path.write_text(content, encoding="utf-8")
    return list(contents)


def _load_results(
    study: Study,
    provenance: Provenance,
    study_files: StudyFiles,
    corpus: CorpusFiles,
    training_summary_paths: list[Path],
    label_paths: dict[str, Path],
) -> Results:
    """Return the study's results, with the settings that its upstream steps ran with."""
    configuration = provenance["configuration"]
    tables = load_all_tables(study_files)
    match_counts = read_table(corpus.occurrences, ["match"]).to_pandas()["match"].value_counts()
    if not match_counts.empty:
        tables["matches"] = match_counts.reset_index(name="uses")
    corpora = {
        name: Corpus.model_validate(settings) for name, settings in configuration["corpora"].items()
    }
    # The study's models come first, and then a classifier that only labels the corpus.
    model_names = list(dict.fromkeys([*study.models, *configuration["models"]]))
    return Results(
        study=study,
        statistics=Statistics(**configuration["statistics"]),
        tables=tables,
        metadata=study_files.metadata,
        tests=load_tests(study_files.directory),
        corpora=corpora,
        models={name: Model.model_validate(configuration["models"][name]) for name in model_names},
        corpus_metadata=dict(provenance["corpora"]),
        model_facts=provenance["models"],
        score_metadata={
            name: {step["scope"]: step for step in provenance["scores"] if step["model"] == name}
            for name in model_names
        },
        training_summaries={
            path.parent.name: read_table(path).to_pandas() for path in training_summary_paths
        },
        label_paths=label_paths,
        citation_keys={
            name: _list_citation_keys(settings, provenance["datasets"])
            for name, settings in corpora.items()
        },
    )


def _list_citation_keys(corpus: Corpus, datasets: dict[str, DatasetAttribution]) -> list[str]:
    keys = [corpus.citation_key, *(datasets[name]["citation"] for name in corpus.dataset)]
    return [key for key in keys if key]
