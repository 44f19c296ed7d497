// The menus of metric, ranker and segment. One that leaves nothing to choose is not shown.

function controls(report, choice, choose) {
  const offered = {
    metric: report.metrics.map((metric) => ({ label: metric.label, value: metric })),
    ranker: [
      { label: "All rankers", value: null },
      ...report.rankers.map((name) => ({ label: name, value: name })),
    ],
    segment: [
      { label: "All searches", value: ALL_SEARCHES },
      ...report.segments.map((each) => ({
        label: segmentLabel(each),
        value: each,
        group: segmentName(each.segment),
      })),
    ],
  };
  if (report.rankers.length < 2) delete offered.ranker;
  return Object.entries(offered)
    .filter(([, options]) => options.length > 1)
    .map(([name, options]) =>
      menu(capital(name), options, choice[name], (value) => choose({ [name]: value })),
    );
}
