# The rights of the workflow's two users, in the namespace of the DesiredManifests.
#
# A dry run needs the right to write. The operator's install refuses all but dry runs from the previewers' group.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: previewer
rules:
  # create has the server check a spec against its schema.
  - apiGroups: [desiredmanifest.io]
    resources: [desiredmanifests]
    verbs: [get, list, create]
  # The kinds that the sets hold. Adding secrets lets every pull request read them.
  - apiGroups: ["", apps]
    resources: [configmaps, services, deployments]
    verbs: [get, list, create, patch, delete]
  # To know whether an autoscaler sets a workload's replicas.
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: previewer
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: previewer}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: "desiredmanifest.io:previewers"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: pipeline-author
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: desired-manifest-author}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: User, name: pipeline}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: pipeline-approver
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: desired-manifest-approver}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: User, name: pipeline}
