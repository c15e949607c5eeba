const DOCS = "https://karpenter.sh/docs";

export const SOURCES = {
  nodePools: `${DOCS}/concepts/nodepools/`,
  nodeClasses: `${DOCS}/concepts/nodeclasses/`,
  disruption: `${DOCS}/concepts/disruption/`,
  scheduling: `${DOCS}/concepts/scheduling/`,
  amis: `${DOCS}/tasks/managing-amis/`,
  upgrading: `${DOCS}/upgrading/upgrade-guide/`,
};
