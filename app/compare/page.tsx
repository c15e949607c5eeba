import { CompareClustersScreen } from "@/components/compare/compare-clusters-screen";
import { authorizePage } from "@/lib/server/access/pages";

export const metadata = { title: "Compare clusters" };

export default async function CompareClustersPage() {
  await authorizePage();
  return <CompareClustersScreen />;
}
