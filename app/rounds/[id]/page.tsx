import { RoundScreen } from "@/components/rounds/round-screen";
import { authorizePage } from "@/lib/server/access/pages";

export const metadata = { title: "Round" };

export default async function RoundPage({ params }: { params: Promise<{ id: string }> }) {
  const id = await authorizePage("round", params);
  return <RoundScreen key={id} id={id} />;
}
