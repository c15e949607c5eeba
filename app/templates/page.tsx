import { TemplatesScreen } from "@/components/templates/templates-screen";
import { authorizePage } from "@/lib/server/access/pages";

export const metadata = { title: "Templates" };

export default async function TemplatesPage() {
  await authorizePage();
  return <TemplatesScreen />;
}
