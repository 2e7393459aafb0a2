"""Audits of the header: where it ends, and what each name stands over."""

from pdfexorcist_assets.core.arrange.audits.header import end, reach

AUDITS = (
    end.missing,
    end.left_out,
    end.not_set_off,
    end.figures_as_names,
    end.cells_as_names,
    end.names_as_row,
    end.row_styled_as_names,
    end.rule_elsewhere,
    end.mixed_styles,
    reach.unnamed_column,
    reach.unnamed_labels,
    reach.shared_name,
    reach.same_names,
    end.lines_apart,
    reach.guessed_reach,
    reach.close_call,
    reach.narrow_call,
    reach.lost_reach,
    reach.repeated_leaf,
    end.title_as_name,
    end.heading_as_name,
    end.long_name,
    reach.two_names_in_one,
    reach.tall,
    reach.unspanned_level,
)
DECISIVE = (
    reach.no_name_its_own,
    end.amounts_as_names,
    end.heading_with_colon,
    end.row_of_figures_as_names,
    end.words_over_all_figures,
)
