import { TemplateScreen } from "@/components/templates/template-screen";
import { authorizePage } from "@/lib/server/access/pages";

export const metadata = { title: "Template" };

export default async function TemplatePage({ params }: { params: Promise<{ id: string }> }) {
  const id = await authorizePage("template", params);
  return <TemplateScreen key={id} id={id} />;
}
