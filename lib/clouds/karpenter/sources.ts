const DOCS = "https://karpenter.sh/docs";

export const KARPENTER_SOURCES = {
  nodePools: `${DOCS}/concepts/nodepools/`,
  nodeClasses: `${DOCS}/concepts/nodeclasses/`,
  disruption: `${DOCS}/concepts/disruption/`,
  drift: `${DOCS}/concepts/disruption/#drift`,
  scheduling: `${DOCS}/concepts/scheduling/`,
  setup: `${DOCS}/getting-started/getting-started-with-karpenter/`,
  settings: `${DOCS}/reference/settings/`,
  troubleshooting: `${DOCS}/troubleshooting/`,
  amis: `${DOCS}/tasks/managing-amis/`,
  upgrading: `${DOCS}/upgrading/upgrade-guide/`,
};
