export { exportTrajectories } from "./corpus/export.js";
export { loadCorpus } from "./corpus/load.js";
export { parseChat } from "./corpus/notation.js";
export { ends, isRepeat, type Label, linksOf, type Part, type Trajectory } from "./corpus/trajectory.js";
export { Bridge } from "./environment/bridge.js";
export { examplesOf } from "./examples/examples.js";
export { contenderOf, localContender } from "./scoring/contenders.js";
export { describeScores } from "./scoring/report.js";
export { scoreWriter } from "./scoring/score.js";
