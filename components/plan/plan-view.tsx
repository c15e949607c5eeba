import { CircleCheck } from "lucide-react";
import { Badge } from "@/components/ui/badge";
import { CopyButton } from "@/components/ui/copy-button";
import { DeferredItems, type ListItem } from "@/components/ui/deferred-items";
import { lazyView } from "@/components/ui/lazy-view";
import { Notice } from "@/components/ui/notice";
import { Segmented } from "@/components/ui/segmented";
import { ShowMore, ShowMoreList } from "@/components/ui/show-more";
import { Empty } from "@/components/ui/states";
import { listOf } from "@/lib/design/words";
import type { Review } from "@/lib/engine/review";
import { changeKey } from "@/lib/terraform/plan/plan";
import { INCOMPLETE_PLAN } from "@/lib/terraform/render/circumstances";
import { bundleNotices, countsText } from "@/lib/terraform/render/summary";
import { documentsWithBadges, RENAME_BADGE, withBadges } from "./badges";
import { DocumentRow } from "./document-row";
import { FieldLink, type GoToField } from "./field-link";
import { BeforeAfter, ResourceRow } from "./resource-row";

export type PlanFormat = "resources" | "text";

const FORMATS = [
  { value: "resources", label: "Resources" },
  { value: "text", label: "Text" },
] satisfies { value: PlanFormat; label: string }[];

const PlanText = lazyView(async () => (await import("./plan-text")).PlanText);

interface Props {
  review: Review;
  goToField?: GoToField;
  /** Set when the view re-renders on every keystroke. Rows that are off screen then update later. */
  live?: boolean;
}

function Renames({ review: { plan }, goToField }: Props) {
  return (
    <ShowMoreList items={plan.renames} step={20} label="Renames" className="border-b py-1">
      {({ from, to }) => (
        <li key={from}>
          <FieldLink
            goToField={goToField}
            to={["pools", to, "name"]}
            className="flex items-center gap-2 py-1 pr-4 pl-9.5"
          >
            <span className="flex-1 font-mono text-xs wrap-anywhere">
              <BeforeAfter before={from} after={to} />
            </span>
            <Badge {...RENAME_BADGE} />
          </FieldLink>
        </li>
      )}
    </ShowMoreList>
  );
}

function Rows({ label, items, review, live }: Props & { label: string; items: ListItem[] }) {
  return (
    <ShowMore items={items} step={40}>
      {(shown) => (
        <ul aria-label={label} className="divide-y">
          {live ? (
            <DeferredItems items={shown} source={review} />
          ) : (
            shown.map(({ label, content }) => (
              <li key={label} aria-label={label}>
                {content}
              </li>
            ))
          )}
        </ul>
      )}
    </ShowMore>
  );
}

const Heading = ({ title, children }: { title: string; children: string }) => (
  <p className="border-b bg-page px-4 py-1.5 text-xs text-faint not-first:border-t">
    <span className="mr-2 font-medium text-ink">{title}</span> {children}
  </p>
);

function Changes(props: Props) {
  const { review, goToField } = props;
  const { provider, terraformVersion, changes, documents, imports, renames } = review.plan;
  const resources = withBadges(changes).map((item) => ({
    label: changeKey(item.change),
    content: <ResourceRow review={review} goToField={goToField} {...item} />,
  }));
  const yaml = documentsWithBadges(documents).map((item) => ({
    label: item.change.address,
    content: <DocumentRow review={review} goToField={goToField} {...item} />,
  }));
  const scope = terraformVersion === undefined ? "for this design" : "in this cluster";
  const unchanged =
    imports.length > 0
      ? `Terraform imports ${listOf(imports.map(({ address }) => address))}, and changes nothing.`
      : `Terraform changes no resources${review.unreviewed ? ", as long as the real cluster matches Slipway's record of it" : ` ${scope}`}.`;
  if (resources.length + yaml.length === 0)
    return (
      <Empty icon={CircleCheck} title="No changes">
        {unchanged}
      </Empty>
    );
  return (
    <div className="@container">
      {yaml.length > 0 && (
        <>
          <Heading title="YAML">Applied with kubectl or Helm</Heading>
          <Rows {...props} label="YAML documents" items={yaml} />
          {resources.length > 0 && <Heading title="Terraform">{countsText(review.plan.counts)}</Heading>}
        </>
      )}
      {renames.length > 0 && <Renames {...props} />}
      {resources.length > 0 && <Rows {...props} label="Resources" items={resources} />}
      <p className="border-t px-4 py-2 text-xs text-faint">
        {resources.length === 0
          ? `${unchanged} The YAML is compared with what was last applied, and not with the running cluster.`
          : terraformVersion === undefined
            ? `Slipway predicted this plan for provider ${provider.source} ${provider.version}. It does not include changes made outside Terraform.`
            : `These actions come from the plan file, made by Terraform or OpenTofu ${terraformVersion}.`}
      </p>
    </div>
  );
}

export function PlanView({ format, ...props }: Props & { format: PlanFormat }) {
  if (format === "text") return <PlanText {...props} />;
  const { plan } = props.review;
  return (
    <>
      {bundleNotices(plan).map((notice) => (
        <Notice key={notice} flush tone="warn">
          {notice}
        </Notice>
      ))}
      {plan.incomplete && (
        <Notice flush tone="warn">
          {INCOMPLETE_PLAN}
        </Notice>
      )}
      <Changes {...props} />
    </>
  );
}

interface ToolsProps {
  format: PlanFormat;
  onFormat(format: PlanFormat): void;
  /** A function, so that the toolbar reads the review only when copying and does not re-render on each edit. */
  review(): Review;
}

export function PlanTools({ format, onFormat, review }: ToolsProps) {
  const text = async () =>
    (await import("@/lib/terraform/render/yaml")).wholePlanText(review().cloud, review().plan);
  return (
    <div className="flex items-center gap-1.5">
      <Segmented label="Plan format" value={format} options={FORMATS} onChange={onFormat} />
      <CopyButton label="Copy the plan as text" text={text} />
    </div>
  );
}
