import { EditTemplateScreen } from "@/components/templates/edit-screen";
import { authorizePage } from "@/lib/server/access/pages";

export const metadata = { title: "Edit template" };

export default async function EditTemplatePage({ params }: { params: Promise<{ id: string }> }) {
  const id = await authorizePage("template", params);
  return <EditTemplateScreen key={id} id={id} />;
}
