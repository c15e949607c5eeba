import { dequal as equal } from "dequal";
import { poolKey } from "@/components/fields/selection";
import { Fold } from "@/components/ui/fold";
import { CardSection } from "@/components/ui/section";
import { ShowMore } from "@/components/ui/show-more";
import type { Template } from "@/lib/api/templates";
import { describeValue } from "@/lib/design/describe-value";
import type { Design, Pool } from "@/lib/design/design";
import { poolsIn } from "@/lib/design/edit";
import { defaultOf, labelOf } from "@/lib/design/fields";
import { formatPath, POOL_LISTS, type PoolList } from "@/lib/design/path";
import type { Cloud } from "@/lib/engine/cloud";
import { isInherited, isSaved, settingsOf, wholeValue } from "@/lib/workflows/templates/settings";
import { LIST_OF_KIND, type Holder } from "@/lib/workflows/templates/template";
import { hostDesign } from "./host-design";

interface Props {
  cloud: Cloud;
  design: Design;
  list: PoolList | undefined;
  holder: Holder;
  inCluster?: boolean;
}

function Values({ cloud, design, list, holder, inCluster }: Props) {
  const scope = { design, pool: holder as Pool };
  const settings = settingsOf(cloud, list, holder).filter((setting) => {
    const { field, path } = setting;
    const [value, initial] = [wholeValue(setting, holder), field && defaultOf(field)];
    // A pool's machines and size say the most about it, even at their defaults.
    const isKey = value !== undefined && (path[0] === "size" || field?.kind === "machine");
    // The row that opens a pool of a cluster template already gives its name.
    if (inCluster && path[0] === "name") return false;
    return isSaved(cloud, list, path) && (field?.when?.(scope) ?? true) && (isKey || !equal(value, initial));
  });
  return (
    <dl className="space-y-2 px-4 py-3 text-xs wrap-anywhere">
      {settings.map((setting) => (
        <div key={formatPath(setting.path)} className="grid grid-cols-2 gap-x-3">
          <dt className="text-soft">{setting.field ? labelOf(setting.field, scope) : setting.label}</dt>
          <dd className="line-clamp-6 font-medium whitespace-pre-wrap">
            {describeValue(setting.field, wholeValue(setting, holder))}
            {!isInherited(cloud, list, setting.path) && (
              <span className="block font-normal text-faint">Starting value</span>
            )}
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** The values of the latest version. */
export function TemplateSettings({ cloud, template }: { cloud: Cloud; template: Template }) {
  const design = hostDesign(cloud, template);
  const pools = POOL_LISTS.flatMap((list) =>
    template.kind === "cluster" ? poolsIn(design, list).map((holder) => ({ list, holder })) : [],
  );
  return (
    <CardSection title="Settings" className="divide-y overflow-hidden">
      <Values {...{ cloud, design }} list={LIST_OF_KIND[template.kind]} holder={template.values} />
      <ShowMore items={pools} step={20}>
        {(shown) =>
          shown.map(({ list, holder }) => (
            <Fold
              key={poolKey(list, holder)}
              title={<span className="truncate">{poolKey(list, holder)}</span>}
            >
              <Values inCluster {...{ cloud, design, list, holder }} />
            </Fold>
          ))
        }
      </ShowMore>
      <p className="px-4 py-2.5 text-xs text-faint">
        All other settings have their default values. A starting value is used once, and is not inherited.
      </p>
    </CardSection>
  );
}
